#pragma once

#include "api/preview.h"
#include "api/sequence.h"
#include "common/console.h"

namespace angara::cli {

struct RenderCommand {
    std::vector<std::filesystem::path> scenes;
    engine::ImportOptions import_options;
    engine::Overrides overrides;
    engine::SequenceOptions sequence;
    engine::RendererOptions renderer;
    /// These two are patterns.
    std::vector<std::filesystem::path> outputs;
    std::optional<std::filesystem::path> stats;
    std::optional<std::filesystem::path> profile;
    engine::PreviewOptions preview;
    bool skip_existing = false;
};

/// Renders every frame of every scene, and exits.
void run_render(RenderCommand& command, Console& console);

} // namespace angara::cli
