#include "dataset/sky_maps.h"

#include <utility>

#include <tbb/parallel_for_each.h>
#include <tbb/task_arena.h>

#include "base/first_error.h"
#include "base/hash.h"
#include "image/exr.h"
#include "import/file_access.h"

namespace angara::engine {

std::vector<std::string> SkyMaps::digests(const ImportOptions& import) {
    const std::lock_guard lock{mutex_};
    const FileAccess access{import.confine};
    while (digests_.size() < files_.size()) {
        const std::string bytes = access.read(files_[digests_.size()]);
        // Earlier releases lit their views with such a map's values as they are stored.
        digests_.push_back(digest(bytes).hex() + (header_reinterprets(bytes) ? " reinterpreted" : ""));
    }
    return digests_;
}

void SkyMaps::check(const ImportOptions& import) {
    const std::lock_guard lock{mutex_};
    // The first view reads a lone map.
    if (!std::exchange(is_checked_, true) && files_.size() > 1) {
        // Each gets its warnings in its turn.
        ImportOptions quiet = import;
        quiet.log = {};
        const auto decode = [&](const std::filesystem::path& map) { import_sky_map(map, quiet); };
        // No more at once than the frames in flight hold later.
        tbb::task_arena arena{std::min(4, tbb::this_task_arena::max_concurrency())};
        fault_ = error_of([&] { arena.execute([&] { tbb::parallel_for_each(files_, decode); }); });
    }
    if (fault_) throw Error{*fault_};
}

} // namespace angara::engine
