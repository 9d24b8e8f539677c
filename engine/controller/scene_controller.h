#pragma once

#include <memory>

#include "base/log.h"

namespace angara {
struct RenderSettings;
}

namespace angara::engine {

struct CompiledScene;
struct ResidentSet;
struct Scene;

/// Turns scenes into what kernels read. A result's pixels and `canonical_buffers` follow from the scene's data alone;
/// the controller remembers its last scene, and what it made of meshes and skies that still exist, only so that the
/// next costs no more than what changed.
class SceneController {
public:
    /// With a resident set, `canonical_buffers` follow from that too.
    explicit SceneController(Log log = {}, std::shared_ptr<const ResidentSet> resident = {});
    ~SceneController();
    SceneController(const SceneController&) = delete;
    SceneController& operator=(const SceneController&) = delete;

    /// Throws an input error for a scene that is not valid or has no view.
    std::shared_ptr<const CompiledScene> compile(const Scene& given);
    /// With the mip maps and the budget for textures that the settings ask for. Throws an input error for a budget that
    /// cannot be kept.
    std::shared_ptr<const CompiledScene> compile(const Scene& given, const RenderSettings& settings);

private:
    struct Parts;
    Log log_;
    std::unique_ptr<Parts> last_;
};

} // namespace angara::engine
