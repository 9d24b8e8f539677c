#pragma once

#include "angara/batch.h"
#include "cli/preview.h"
#include "common/options.h"

namespace angara::cli {

struct RenderCommand {
    std::vector<std::filesystem::path> scenes;
    SceneOptions scene;
    BatchOptions batch;
    RendererOptions renderer;
    PreviewOptions preview;
};

/// The arguments and options that `angara render` and `angara-mpi render` share.
void add_render_options(const Command& command, RenderCommand& render);

/// Renders every frame of every scene, and exits.
[[noreturn]] void run_render(RenderCommand& command, Console& console);

} // namespace angara::cli
