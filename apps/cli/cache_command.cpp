#include <fmt/chrono.h>

#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "common/background_renderer.h"
#include "common/options.h"
#include "common/values.h"
#include "controller/scene_controller.h"

namespace angara::cli {
namespace {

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

std::string format_entry(const engine::CacheEntry& entry) {
    const std::tm used = fmt::localtime(std::chrono::system_clock::to_time_t(entry.last_used));
    const std::string what =
        entry.program.empty() ? "damaged: " + entry.file.filename().string() : entry.program + " for " + entry.device;
    return fmt::format("{:%Y-%m-%d %H:%M}  {:>10}  {}{}\n", used, engine::format_bytes(entry.bytes), what,
                       entry.system ? " (system cache)" : "");
}

std::string format_total(const engine::CacheOptions& cache, const std::vector<engine::CacheEntry>& entries) {
    std::uint64_t programs = 0, bytes = 0;
    for (const engine::CacheEntry& entry : entries) {
        if (entry.system) continue;
        ++programs;
        bytes += entry.bytes;
    }
    return fmt::format("{} holds {} program{}, {}", engine::cache_directory(cache).string(), programs,
                       programs == 1 ? "" : "s", engine::format_bytes(bytes));
}

void run(CacheListCommand& command, Console&) {
    const std::vector<engine::CacheEntry> entries = engine::list_cache(command.cache);
    for (const engine::CacheEntry& entry : entries) print(format_entry(entry));
    print(format_total(command.cache, entries) + '\n');
}

void run(CacheWarmCommand& command, Console& console) {
    const engine::Log log = command.renderer.log = console.log();
    auto renderer = start_renderer(command.renderer);
    std::shared_ptr<const engine::CompiledScene> scene;
    if (command.scene) {
        scene = engine::SceneController{log}.compile(engine::load_shot(*command.scene, {.log = log}, {}).scene);
    }
    renderer.get()->warm(scene);

    // A render shrugs off a cache that it cannot write, but here filling it is the whole job.
    const engine::CacheOptions& cache = command.renderer.cache;
    const std::vector<engine::CacheEntry> entries = engine::list_cache(cache);
    if (entries.empty()) {
        engine::fail(ErrorKind::output, "cannot keep any program in {}; choose another folder with --cache-dir",
                     engine::cache_directory(cache).string());
    }
    log.write(LogLevel::notice, format_total(cache, entries));
}

void run(CacheClearCommand& command, Console& console) {
    const engine::ClearedCache cleared = engine::clear_cache(command.cache);
    console.log().print(LogLevel::notice, "Removed {} file{}, {}, from {}", cleared.files,
                        cleared.files == 1 ? "" : "s", engine::format_bytes(cleared.bytes),
                        engine::cache_directory(command.cache).string());
}

} // namespace

void add_cache(const Command& program) {
    const Command cache = program.add("cache", "List, fill or empty the cache of compiled kernels");
    cache.footer("Examples:\n"
                 "  angara cache list\n"
                 "  angara cache warm room.json\n"
                 "  angara cache clear");

    const Command list = cache.add("list", "List the programs");
    CacheListCommand& list_values = list.runs<CacheListCommand>(run);
    add_cache_directory(list.group("Options"), list_values.cache);
    add_system_cache(list.group("Options"), list_values.cache);
    list.footer("Examples:\n"
                "  angara cache list\n"
                "  angara cache list --cache-dir /opt/angara-cache");

    const Command warm = cache.add("warm", "Compile ahead of time");
    CacheWarmCommand& warm_values = warm.runs<CacheWarmCommand>(run);
    const Group warm_options = warm.group("Options");
    warm.argument("SCENE", "A model or a scene file", [&](Text text) { warm_values.scene = parse_path(text); });
    add_device_options(warm_options, warm_values.renderer);
    warm_options.flag("--shared", "Let every user read the cache, for --system-cache",
                      [&] { warm_values.renderer.cache.readable_by_all = true; });
    warm.add_log_options("Options");
    warm.footer("Examples:\n"
                "  angara cache warm room.json\n"
                "  angara cache warm --shared --cache-dir /opt/angara-cache");

    const Command clear = cache.add("clear", "Remove the cache's own files");
    CacheClearCommand& clear_values = clear.runs<CacheClearCommand>(run);
    add_cache_directory(clear.group("Options"), clear_values.cache);
    clear.add_log_options("Options");
    clear.footer("Examples:\n"
                 "  angara cache clear");
}

} // namespace angara::cli
