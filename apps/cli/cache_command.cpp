#include <fmt/chrono.h>

#include "angara/devices.h"
#include "angara/text.h"
#include "cli/commands.h"
#include "common/options.h"
#include "common/values.h"

namespace angara::cli {
namespace {

struct CacheListCommand {
    RendererOptions cache;
};

struct CacheWarmCommand {
    std::optional<std::filesystem::path> scene;
    RendererOptions renderer;
};

struct CacheClearCommand {
    RendererOptions cache;
};

std::string format_entry(const CachedProgram& entry) {
    const std::tm used = fmt::localtime(std::chrono::system_clock::to_time_t(entry.last_used));
    const std::string what =
        entry.program.empty() ? "damaged: " + entry.file.filename().string() : entry.program + " for " + entry.device;
    return fmt::format("{:%Y-%m-%d %H:%M}  {:>10}  {}{}\n", used, byte_count_text(entry.bytes), safe_text(what),
                       entry.in_system_cache ? " (system cache)" : "");
}

std::string format_total(const CacheContents& cache) {
    std::uint64_t programs = 0, bytes = 0;
    for (const CachedProgram& entry : cache.programs) {
        if (entry.in_system_cache) continue;
        ++programs;
        bytes += entry.bytes;
    }
    return fmt::format("{} holds {} program{}, {}", cache.directory.string(), programs, programs == 1 ? "" : "s",
                       byte_count_text(bytes));
}

void run(CacheListCommand& command, Console&) {
    const CacheContents cache = list_kernel_cache(command.cache);
    for (const CachedProgram& entry : cache.programs) print(format_entry(entry));
    print(format_total(cache) + '\n');
}

void run(CacheWarmCommand& command, Console& console) {
    Session& session = start_session(command.renderer, console);
    std::optional<Scene> scene;
    if (command.scene) scene = Scene::load(*command.scene, {.log = console.log(), .log_level = console.level()});
    session.warm_cache(scene ? &*scene : nullptr);

    // A render shrugs off a cache that it cannot write, but here filling it is the whole job.
    const CacheContents cache = list_kernel_cache(command.renderer);
    if (cache.programs.empty()) {
        throw Error(ErrorKind::output,
                    fmt::format("cannot keep any program in {}; choose another folder with --cache-dir",
                                cache.directory.string()));
    }
    console.report(LogLevel::notice, format_total(cache));
}

void run(CacheClearCommand& command, Console& console) {
    const ClearedKernels cleared = clear_kernel_cache(command.cache);
    console.report(LogLevel::notice,
                   fmt::format("Removed {} file{}, {}, from {}", cleared.files, cleared.files == 1 ? "" : "s",
                               byte_count_text(cleared.bytes), cleared.directory.string()));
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
                      [&] { warm_values.renderer.shared_cache = true; });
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
