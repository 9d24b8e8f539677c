#pragma once

#include "common/console.h"
#include "dataset/dataset.h"
#include "render/renderer.h"

namespace angara::cli {

struct DatasetCommand {
    std::filesystem::path scene, folder;
    engine::ImportOptions import_options;
    engine::Overrides overrides;
    engine::DatasetOptions dataset;
    engine::RendererOptions renderer;
    /// This run's views are those that leave the remainder `shard` when divided by `shards`.
    std::size_t shard = 0, shards = 1;
    bool skip_existing = false;
    std::optional<std::filesystem::path> stats;
};

[[noreturn]] void run_dataset(DatasetCommand& command, Console& console);

} // namespace angara::cli
