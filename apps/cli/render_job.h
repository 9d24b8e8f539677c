#pragma once

#include "cli/checkpoint_keeper.h"
#include "cli/farm.h"
#include "common/parser.h"
#include "session/preview.h"
#include "session/sequence.h"

namespace angara::cli {

struct RenderCommand {
    std::vector<std::filesystem::path> scenes;
    engine::ImportOptions import_options;
    engine::Overrides overrides;
    engine::SequenceOptions sequence;
    engine::RendererOptions renderer;
    /// These three are patterns. `run_render` moves the videos out of `outputs`.
    std::vector<std::filesystem::path> outputs, videos;
    std::optional<std::filesystem::path> stats;
    std::optional<std::filesystem::path> profile;
    engine::PreviewOptions preview;
    CheckpointOptions checkpoint;
    bool skip_existing = false;
};

/// The arguments and options that `angara render` and `angara-mpi render` share.
void add_render_options(const Command& command, RenderCommand& render);

/// Renders every frame of every scene, and exits. `farm` is null for a process that is alone.
void run_render(RenderCommand& command, Console& console, Farm* farm);

} // namespace angara::cli
