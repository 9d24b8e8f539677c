#include "session/checkpoint_access.h"

#include "base/error.h"
#include "base/file.h"
#include "base/file_probe.h"
#include "base/hash.h"
#include "film/checkpoint_file.h"

namespace angara::engine {

Checkpoint read_checkpoint(const std::filesystem::path& file) {
    const std::string start = read_start(file, checkpoint_magic.size());
    return decode_checkpoint(checkpoint_magic.starts_with(start) ? read_file(file) : start, file.string());
}

std::unique_ptr<JobLock> lock_checkpoint(const std::filesystem::path& file, const Log& log) {
    if (is_stream(file)) return nullptr;
    // The checkpoint itself is replaced each time, so the lock is a file beside it, with a name that is short enough.
    const std::filesystem::path place = resolved_path(file);
    const std::string name = place.filename().string();
    constexpr std::size_t longest = 240;
    const std::string own = fmt::format(".{}.lock", name.size() > longest ? digest(name).hex() : name);
    std::unique_ptr<JobLock> lock = JobLock::try_take(place.parent_path() / own, log);
    if (!lock) {
        fail(ErrorKind::output,
             "cannot write {}: another job is using it; wait for that, or give each job a checkpoint of its own and "
             "merge them",
             file.string());
    }
    return lock;
}

} // namespace angara::engine
