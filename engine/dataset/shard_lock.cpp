// Each job holds the lock of a file whose name says what it does, and then looks for others that it would disturb. Of
// two that start together, at least one finds the other.

#include "dataset/shard_lock.h"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <random>
#include <thread>

#include "base/error.h"
#include "base/text.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view prefix = ".shard-", suffix = ".lock";

std::int64_t number_of(std::string_view text) {
    std::uint32_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

/// `job` is as in "1-of-4-SET".
bool makes_other_views(std::string_view job, const DatasetOptions& options, std::string_view set) {
    const std::vector<std::string_view> words = split(job, '-');
    if (words.size() != 4 || words[3] != set) return false;
    // Two series of views meet exactly if their starts agree modulo the greatest common divisor of their steps.
    const std::int64_t divisor = std::gcd(number_of(words[2]), static_cast<std::int64_t>(options.shards));
    return (number_of(words[0]) - static_cast<std::int64_t>(options.shard)) % divisor != 0;
}

/// Trying a dead job's lock also removes its file.
bool has_rival(const DatasetOptions& options, std::string_view set, const std::string& own) {
    std::error_code error;
    return std::ranges::any_of(fs::directory_iterator{options.folder, error}, [&](const fs::directory_entry& entry) {
        const std::string name = entry.path().filename().string();
        if (name == own || !name.starts_with(prefix) || !name.ends_with(suffix)) return false;
        const std::string job = name.substr(prefix.size(), name.size() - prefix.size() - suffix.size());
        return !makes_other_views(job, options, set) && !JobLock::try_take(entry.path(), {});
    });
}

} // namespace

std::unique_ptr<JobLock> lock_shard(const DatasetOptions& options, std::string_view set, const Log& log) {
    const std::string own = fmt::format("{}{}-of-{}-{}{}", prefix, options.shard, options.shards, set, suffix);
    // Two that find each other both step back, for different times.
    constexpr int attempts = 5;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        if (attempt > 0) std::this_thread::sleep_for(std::chrono::milliseconds{10 + std::random_device{}() % 100});
        std::unique_ptr<JobLock> lock = JobLock::try_take(options.folder / own, log);
        if (lock && !has_rival(options, set, own)) return lock;
    }
    fail(ErrorKind::output,
         "cannot write {}: another job is using it; only different shards of one set can work side by side",
         options.folder.string());
}

} // namespace angara::engine
