#pragma once

#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

#include "api/shot.h"
#include "console.h"
#include "render/renderer.h"

namespace angara::cli {

/// Prints a text such as the help.
struct PrintCommand {
    std::string text;
};

struct DevicesCommand {
    bool json = false;
};

struct CacheListCommand {
    engine::CacheOptions cache;
};

struct CacheWarmCommand {
    std::optional<std::filesystem::path> scene;
    engine::RendererOptions renderer;
};

struct CacheClearCommand {
    engine::CacheOptions cache;
};

struct RenderCommand {
    std::filesystem::path scene;
    engine::ImportOptions import_options;
    engine::Overrides overrides;
    engine::RendererOptions renderer;
    std::vector<std::filesystem::path> outputs;
    std::optional<std::filesystem::path> stats, profile;
};

using Command =
    std::variant<PrintCommand, DevicesCommand, CacheListCommand, CacheWarmCommand, CacheClearCommand, RenderCommand>;

inline void run(const PrintCommand& command, Console&) { print(command.text); }
void run(const DevicesCommand& command, Console& console);
void run(const CacheListCommand& command, Console& console);
void run(CacheWarmCommand command, Console& console);
void run(const CacheClearCommand& command, Console& console);
void run(RenderCommand command, Console& console);

} // namespace angara::cli
