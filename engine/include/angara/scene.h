#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "angara/log.h"
#include "angara/settings.h"

namespace angara {

struct LoadOptions {
    /// The name of a camera or of its node. Where empty, the file's own choice.
    std::string camera;
    /// Makes every warning about the file an error.
    bool strict = false;
    /// Without a callback, messages are dropped.
    LogCallback log;
    LogLevel log_level = LogLevel::notice;
};

/// A loaded scene. Copies are cheap, and any number of renderers may use one at the same time.
class Scene {
public:
    /// Reads a model or a scene file. One without a camera is framed for each render, and one without any light gets
    /// a studio sky. Throws an input error that names the file and the cause.
    static Scene load(const std::filesystem::path& path, const LoadOptions& options = {});

    /// What the file asks for: the defaults, with the camera's aspect and whatever a scene file sets.
    RenderSettings settings() const;

private:
    friend class Renderer;
    struct State;
    explicit Scene(std::shared_ptr<const State> state);
    std::shared_ptr<const State> state_;
};

} // namespace angara
