#pragma once

#include "controller/instances.h"
#include "shared/frame.h"

namespace angara::engine {

/// The scene's camera with this transform, without solids.
gpu::CameraRecord camera_record(const Scene& scene, const dmat4& transform);

/// The view at evenly spaced times while the shutter is open; empty where it stands still.
std::vector<gpu::CameraRecord> camera_keys(const Scene& scene, const Placements& placed);

/// The scene's view, with the solids that surround it.
gpu::CameraRecord compile_view(const Scene& scene, const Placements& placed, const CompiledMaterials& materials,
                               const KnownGeometry& known);

} // namespace angara::engine
