#pragma once

#include "controller/instances.h"
#include "shared/frame.h"

namespace angara::engine {

/// The scene's view, with the solids that surround it.
gpu::CameraRecord compile_view(const Scene& scene, const Placements& placed, const CompiledMaterials& materials);

} // namespace angara::engine
