#pragma once

#include <future>
#include <thread>

#include "render/renderer.h"

namespace angara::cli {

/// Constructs a renderer on another thread, since finding the devices takes as long as loading a scene. Dropping the
/// future does not wait, and the renderer lives until `Console::exit`.
inline std::future<engine::Renderer*> start_renderer(const engine::RendererOptions& options) {
    std::packaged_task<engine::Renderer*()> construct{[options] { return new engine::Renderer{options}; }};
    std::future<engine::Renderer*> renderer = construct.get_future();
    std::thread{std::move(construct)}.detach();
    return renderer;
}

} // namespace angara::cli
