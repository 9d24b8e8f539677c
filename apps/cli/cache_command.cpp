#include <fmt/chrono.h>

#include "background_renderer.h"
#include "base/error.h"
#include "base/text.h"
#include "commands.h"
#include "controller/scene_controller.h"

namespace angara::cli {
namespace {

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

} // namespace

void run(const CacheListCommand& command, Console&) {
    const std::vector<engine::CacheEntry> entries = engine::list_cache(command.cache);
    for (const engine::CacheEntry& entry : entries) print(format_entry(entry));
    print(format_total(command.cache, entries) + '\n');
}

void run(CacheWarmCommand command, Console& console) {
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

void run(const CacheClearCommand& command, Console& console) {
    const engine::ClearedCache cleared = engine::clear_cache(command.cache);
    console.log().print(LogLevel::notice, "Removed {} file{}, {}, from {}", cleared.files,
                        cleared.files == 1 ? "" : "s", engine::format_bytes(cleared.bytes),
                        engine::cache_directory(command.cache).string());
}

} // namespace angara::cli
