#pragma once

#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

#include "api/shot.h"
#include "console.h"
#include "image/compare.h"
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

struct DenoiseCommand {
    std::filesystem::path input;
    engine::Overrides overrides;
    engine::RendererOptions renderer;
    std::vector<std::filesystem::path> outputs;
};

struct CompareCommand {
    std::filesystem::path image, reference;
    engine::CompareOptions options;
    std::optional<std::filesystem::path> diff, page;
    bool json = false;
};

struct AverageCommand {
    std::vector<std::filesystem::path> renders;
    std::filesystem::path output;
};

struct BenchCommand {
    std::vector<std::filesystem::path> scenes;
    engine::ImportOptions import_options;
    engine::Overrides overrides;
    engine::RendererOptions renderer;
    bool json = false;
};

using Command = std::variant<PrintCommand, BenchCommand, DevicesCommand, CacheListCommand, CacheWarmCommand,
                             CacheClearCommand, RenderCommand, DenoiseCommand, CompareCommand, AverageCommand>;

inline void run(const PrintCommand& command, Console&) { print(command.text); }
void run(const DevicesCommand& command, Console& console);
void run(const CacheListCommand& command, Console& console);
void run(CacheWarmCommand command, Console& console);
void run(const CacheClearCommand& command, Console& console);
void run(BenchCommand command, Console& console);
void run(RenderCommand command, Console& console);
void run(DenoiseCommand command, Console& console);
void run(const CompareCommand& command, Console& console);
void run(const AverageCommand& command, Console& console);

} // namespace angara::cli
