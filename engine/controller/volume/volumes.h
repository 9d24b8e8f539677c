#pragma once

#include <memory>

#include "base/log.h"
#include "controller/instances.h"

namespace angara::engine {

struct CompiledScene;
class KnownGeometry;
class LightGroups;

/// What the controller has made of a scene by the time that its volumes come.
struct PlacedScene {
    const Scene& scene;
    const Placements& placed;
    const std::vector<PlacedSurface>& surfaces;
    const KnownGeometry& known;
    const LightGroups& groups;
    /// As in `gpu::GeometryLayout`.
    vec3 origin;
};

/// Writes the records of kernels/shared/volume.h. It keeps the last scene's fields, so that moving a volume or changing
/// its material's numbers neither bakes nor uploads them again.
class VolumeCompiler {
public:
    explicit VolumeCompiler(Log log);
    ~VolumeCompiler();
    VolumeCompiler(const VolumeCompiler&) = delete;
    VolumeCompiler& operator=(const VolumeCompiler&) = delete;

    /// Extends the lookup buffer, which must be complete otherwise, and the range of the light. Changes nothing of a
    /// scene without volumes.
    void add_volumes(const PlacedScene& scene, CompiledScene& compiled);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace angara::engine
