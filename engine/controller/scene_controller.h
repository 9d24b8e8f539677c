#pragma once

#include <memory>

#include "base/log.h"

namespace angara::engine {

struct CompiledScene;
struct Scene;

/// Turns scenes into what kernels read. A result follows from the scene's data alone; the controller only remembers
/// its last one, so that the next shares the parts that did not change.
class SceneController {
public:
    explicit SceneController(Log log = {});
    ~SceneController();
    SceneController(const SceneController&) = delete;
    SceneController& operator=(const SceneController&) = delete;

    /// Throws an input error for a scene that is not valid or has no view.
    std::shared_ptr<const CompiledScene> compile(const Scene& given);

private:
    struct Parts;
    Log log_;
    std::unique_ptr<Parts> last_;
};

} // namespace angara::engine
