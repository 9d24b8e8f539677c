#include "dataset/folder.h"

#include <algorithm>
#include <array>
#include <charconv>

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include "base/error.h"
#include "base/file.h"
#include "base/file_claims.h"
#include "base/file_probe.h"
#include "base/first_error.h"
#include "base/hasher.h"
#include "dataset/shard_lock.h"
#include "session/corrections.h"
#include "session/finished.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

constexpr const char *records = "views", *transforms = "transforms.json", *annotations = "annotations.json",
                     *instances = "instances.json";
constexpr std::array lists{transforms, annotations, instances};

void remove_file(const fs::path& path) {
    std::error_code error;
    fs::remove(path, error);
    if (error) fail(ErrorKind::output, "cannot remove {}: {}", path.string(), error.message());
}

/// From a name such as ".000012.png.1f2e3d4c.tmp".
std::optional<std::size_t> view_of_temporary(std::string_view name) {
    if (!name.starts_with('.') || !name.ends_with(".tmp")) return {};
    std::size_t view = 0;
    const auto [end, error] = std::from_chars(&name[1], &name.back(), view);
    return error == std::errc{} && *end == '.' ? std::optional{view} : std::nullopt;
}

bool is_possible(const Region& region, const Dataset& dataset, const Intrinsics& lens) {
    const Window& box = region.box;
    return region.instance >= 1 && region.instance <= dataset.instances().instances().size() && box.x >= 0 &&
           box.y >= 0 && box.width > 0 && box.height > 0 && box.width <= lens.width - box.x &&
           box.height <= lens.height - box.y && region.area > 0 && region.area <= std::int64_t{box.width} * box.height;
}

} // namespace

DatasetFolder::DatasetFolder(const Dataset& dataset, const std::set<fs::path>& inputs, const Log& log)
    : path_(dataset.options().folder), dataset_(dataset), kinds_(image_kinds(dataset)), log_(log),
      known_sound_(dataset.size()) {
    check_names(inputs);
    check_options(dataset.shot().output);
    make_folder(path_);
    // A set's first view stands for its scene and options.
    const Digest set =
        digest(fmt::format("{} {} {}", dataset.fingerprint(0, current_revision()), dataset.reading(), dataset.size()));
    lock_ = lock_shard(dataset.options(), set.hex(), log);
    for (const fs::path& folder : subfolders()) make_folder(folder);
    for (const char* list : lists) check_writable(path_ / list);
    if (const auto& stats = dataset.options().stats) check_writable(*stats);
}

void DatasetFolder::check_names(const std::set<fs::path>& inputs) const {
    const DatasetOptions& options = dataset_.options();
    FileClaims claims{inputs};
    for (const char* list : lists) claims.add_output(path_ / list);
    if (options.stats) claims.add_output(*options.stats);
    // Two of the folders may be links to one.
    for (const fs::path& file : files_of(0)) claims.add_output(file);
    tbb::parallel_for(std::size_t{1}, std::max<std::size_t>(dataset_.size(), 1), [&](std::size_t view) {
        for (const fs::path& file : files_of(view)) claims.check_output(file);
    });
}

void DatasetFolder::check_writable_views(std::span<const std::size_t> views) const {
    for (const std::size_t view : views) {
        for (const fs::path& file : files_of(view)) {
            // One file tells for all that are new in its folder.
            if (std::error_code error; view == views.front() || fs::exists(file, error)) check_writable(file);
        }
    }
}

FolderState DatasetFolder::state() const {
    FolderState folder{std::vector(dataset_.size(), ViewState::missing)};
    std::vector<int> revisions(dataset_.size());
    tbb::parallel_for(std::size_t{0}, dataset_.size(), [&](std::size_t view) {
        const std::optional<ViewRecord> record = read_record(view);
        if (!record) return;
        const int revision = revisions[view] = record->picture_revision;
        // Revision 0 did not record it.
        const bool was_read_alike = revision == 0 || record->reading == dataset_.reading();
        if (revision > current_revision() || record->fingerprint != dataset_.fingerprint(view, revision) ||
            !was_read_alike) {
            folder.views[view] = ViewState::foreign;
        } else if (record->file_sizes == file_sizes(view)) {
            folder.views[view] = ViewState::finished;
        }
    });

    for (std::size_t view = 0; view < revisions.size(); ++view) {
        if (folder.views[view] != ViewState::finished || revisions[view] == current_revision()) continue;
        if (revisions[view] == 0 && !dataset_.reading().empty()) folder.lacks_reading = true;
        if (!revision_) revision_ = dataset_.revision();
        if (std::string changes = revision_->changes_since(revisions[view]); !changes.empty()) {
            folder.views[view] = ViewState::outdated;
            folder.changes = std::move(changes);
        }
    }
    return folder;
}

void DatasetFolder::verify(FolderState& state) const {
    const DatasetOptions& options = dataset_.options();
    tbb::parallel_for(std::min(options.shard, dataset_.size()), dataset_.size(), options.shards, [&](std::size_t view) {
        ViewState& own = state.views[view];
        if ((own == ViewState::finished || own == ViewState::outdated) && !is_sound(view)) own = ViewState::missing;
    });
}

bool DatasetFolder::is_sound(std::size_t view) const {
    if (known_sound_[view]) return true;
    const std::optional<ViewRecord> record = read_record(view);
    if (!record) return false;
    const auto decodes = [&](const ImageKind& kind) { return is_sound_image(path_ / kind.path(view)); };
    return known_sound_[view] = record->checksum.empty() ? std::ranges::all_of(kinds_, decodes)
                                                         : record->checksum == checksum(view, record->regions);
}

std::string DatasetFolder::checksum(std::size_t view, const std::vector<Region>& regions) const {
    Hasher sum;
    for (const ImageKind& kind : kinds_) {
        // One that cannot be read counts as empty.
        error_of([&] { sum.add(read_file(path_ / kind.path(view))); });
    }
    for (const auto& [instance, box, area, runs] : regions)
        sum.add(fmt::format("{} {} {} {} {} {} {}\n", instance, box.x, box.y, box.width, box.height, area, runs));
    return sum.result().hex();
}

void DatasetFolder::make_way_for(std::span<const std::size_t> views, const FolderState& state) const {
    if (!state.has(ViewState::finished) || state.has(ViewState::foreign) || state.has(ViewState::outdated)) {
        for (const char* list : lists) remove_file(path_ / list);
    }
    for (const std::size_t view : views) {
        if (state.views[view] != ViewState::finished) remove_file(record_path(view));
    }
    for (const fs::path& folder : subfolders()) {
        std::error_code error;
        for (const fs::directory_entry& entry : fs::directory_iterator{folder, error}) {
            const std::optional<std::size_t> view = view_of_temporary(entry.path().filename().native());
            if (view && std::ranges::binary_search(views, *view)) fs::remove(entry.path(), error);
        }
    }
}

ViewFindings DatasetFolder::write_view(std::size_t view, Image& image, bool is_final) const {
    remove_file(record_path(view));
    ViewFindings found = write_view_images(dataset_, view, image, path_);
    if (!is_final) return found;
    const int revision = current_revision();
    write_file_atomically(record_path(view),
                          record_json({dataset_.fingerprint(view, revision), file_sizes(view), found.regions, revision,
                                       dataset_.reading(), checksum(view, found.regions)}));
    known_sound_[view] = true;
    return found;
}

std::size_t DatasetFolder::write_lists() const {
    std::vector<std::size_t> views = finished_views();
    if (views.size() == dataset_.size()) return write_whole_lists(std::move(views));
    write_lists(views);

    // Another shard may have finished the set meanwhile, and written the whole lists just before these partial ones.
    std::vector<std::size_t> later = finished_views();
    return later.size() < dataset_.size() ? views.size() : write_whole_lists(std::move(later));
}

std::size_t DatasetFolder::write_whole_lists(std::vector<std::size_t> views) const {
    tbb::parallel_for_each(views, [&](std::size_t view) { is_sound(view); });
    const auto is_damaged = [&](std::size_t view) { return !known_sound_[view]; };
    if (const auto first = std::ranges::find_if(views, is_damaged); first != views.end()) {
        log_.warn("{} of the views in {}, first view {}, have damaged files and are not listed; run this again with "
                  "--skip-existing and without --shard to replace them",
                  std::ranges::count_if(views, is_damaged), path_.string(), *first);
    }
    std::erase_if(views, is_damaged);
    write_lists(views);
    return views.size();
}

fs::path DatasetFolder::record_path(std::size_t view) const {
    return path_ / records / fmt::format("{:06}.json", view);
}

std::vector<fs::path> DatasetFolder::files_of(std::size_t view) const {
    std::vector<fs::path> files(kinds_.size() + 1, record_path(view));
    std::ranges::transform(kinds_, files.begin(), [&](const ImageKind& kind) { return path_ / kind.path(view); });
    return files;
}

std::optional<ViewRecord> DatasetFolder::read_record(std::size_t view) const {
    std::error_code error;
    if (!fs::exists(record_path(view), error)) return {};
    std::optional<ViewRecord> record;
    if (error_of([&] { record = parse_record(read_file(record_path(view))); }) || !record) return {};
    // Another set's regions need not fit this one.
    if (record->fingerprint != dataset_.fingerprint(view, record->picture_revision)) return record;
    const Intrinsics lens = dataset_.camera(view).intrinsics;
    const auto fits = [&](const Region& region) { return is_possible(region, dataset_, lens); };
    return record->picture_revision >= 0 && std::ranges::all_of(record->regions, fits) ? record : std::nullopt;
}

std::vector<std::uintmax_t> DatasetFolder::file_sizes(std::size_t view) const {
    std::vector<std::uintmax_t> sizes(kinds_.size());
    std::error_code error; // A missing file gets a size that no other has.
    std::ranges::transform(kinds_, sizes.begin(),
                           [&](const ImageKind& kind) { return fs::file_size(path_ / kind.path(view), error); });
    return sizes;
}

std::vector<fs::path> DatasetFolder::subfolders() const {
    std::vector<fs::path> folders{path_ / records};
    for (const ImageKind& kind : kinds_) folders.push_back(path_ / kind.folder);
    return folders;
}

std::vector<std::size_t> DatasetFolder::finished_views() const {
    const FolderState folder = state();
    const ViewState listed = folder.has(ViewState::finished) ? ViewState::finished : ViewState::outdated;
    std::vector<std::size_t> views;
    for (std::size_t view = 0; view < folder.views.size(); ++view) {
        if (folder.views[view] == listed) views.push_back(view);
    }
    return views;
}

void DatasetFolder::write_lists(std::span<const std::size_t> views) const {
    FirstError failure;
    if (dataset_.has(DatasetProduct::masks) || dataset_.has(DatasetProduct::coco))
        failure.attempt([&] { write_file_atomically(path_ / instances, instances_json(dataset_.instances())); });
    if (dataset_.has(DatasetProduct::coco)) {
        // A record is gone only if another shard has begun that view again, and that one writes the lists anew.
        const auto regions_of = [&](std::size_t view) { return read_record(view).value_or(ViewRecord{}).regions; };
        failure.attempt([&] { write_file_atomically(path_ / annotations, coco_json(dataset_, views, regions_of)); });
    }
    failure.attempt([&] { write_file_atomically(path_ / transforms, transforms_json(dataset_, views)); });
    failure.rethrow();
}

} // namespace angara::engine
