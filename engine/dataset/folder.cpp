#include "dataset/folder.h"

#include <algorithm>
#include <charconv>
#include <future>

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include "base/error.h"
#include "base/file.h"
#include "base/file_claims.h"
#include "base/file_probe.h"
#include "base/first_error.h"
#include "base/hasher.h"
#include "dataset/bop.h"
#include "dataset/contact_sheet.h"
#include "dataset/shard_lock.h"
#include "dataset/yolo.h"
#include "session/corrections.h"
#include "session/finished.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

constexpr const char *records = "views", *transforms = "transforms.json", *annotations = "annotations.json",
                     *instances = "instances.json";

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

bool is_possible(const Region& region, const ViewLayout& layout) {
    const Window& box = region.box;
    const Intrinsics& lens = layout.camera.intrinsics;
    return region.instance >= 1 && region.instance <= layout.instances.size() && box.x >= 0 && box.y >= 0 &&
           box.width > 0 && box.height > 0 && box.width <= lens.width - box.x && box.height <= lens.height - box.y &&
           region.area > 0 && region.area <= std::int64_t{box.width} * box.height;
}

/// Whether the lists can be made from them, though they may still be wrong.
bool are_possible(const ViewLabels& labels, const Dataset& dataset, std::size_t view) {
    const ViewLayout layout = dataset.layout(view, labels);
    const auto is_size = [](int pixels) { return pixels > 0 && pixels <= RenderSettings::max_size; };
    const auto fits = [&](const Region& region) { return is_possible(region, layout); };
    const auto is_known = [&](const InstanceLabel& instance) {
        return instance.category_id - 1 < dataset.categories().names().size() &&
               instance.model < dataset.models().size();
    };
    return is_size(layout.camera.intrinsics.width) && is_size(layout.camera.intrinsics.height) &&
           std::ranges::all_of(labels.regions, fits) && std::ranges::all_of(labels.instances, is_known) &&
           std::ranges::all_of(labels.wholes, [&](const WholeRegion& whole) {
               return fits(whole.in_frame) && whole.area >= whole.in_frame.area;
           });
}

bool has_yolo(const Dataset& dataset) {
    return dataset.has(DatasetProduct::yolo) || dataset.has(DatasetProduct::yolo_seg);
}

} // namespace

DatasetFolder::DatasetFolder(const Dataset& dataset, const std::set<fs::path>& inputs, const Log& log)
    : path_(dataset.options().folder), dataset_(dataset), kinds_(image_kinds(dataset)), log_(log),
      known_sound_(dataset.size()) {
    check_names(inputs);
    check_options(dataset.output());
    make_folder(path_);
    // A set's first view stands for its scene and options.
    const Digest set =
        digest(fmt::format("{} {} {}", dataset.fingerprint(0, current_revision()), dataset.reading(), dataset.size()));
    lock_ = lock_shard(dataset.options(), set.hex(), log);
    for (const fs::path& folder : subfolders()) make_folder(folder);
    for (const fs::path& list : lists()) check_writable(list);
    if (const auto& stats = dataset.options().stats) check_writable(*stats);
}

void DatasetFolder::check_names(const std::set<fs::path>& inputs) const {
    const DatasetOptions& options = dataset_.options();
    FileClaims claims{inputs};
    std::vector<fs::path> outputs = lists();
    if (dataset_.has(DatasetProduct::bop)) std::ranges::move(bop_list_files(dataset_), std::back_inserter(outputs));
    if (options.stats) outputs.push_back(*options.stats);
    // Two of the folders may be links to one.
    std::ranges::move(claimed_files(0), std::back_inserter(outputs));
    for (const fs::path& file : outputs) claims.add_output(file);

    // Following links is slow, and a file that is not there yet can only clash with one of its own name.
    std::set<fs::path> names;
    for (const fs::path& file : inputs) names.insert(resolved_path(file).filename());
    for (const fs::path& file : outputs) names.insert(resolved_path(file).filename());
    tbb::parallel_for(std::size_t{1}, std::max<std::size_t>(dataset_.size(), 1), [&](std::size_t view) {
        for (const fs::path& file : claimed_files(view)) {
            std::error_code error;
            if (fs::exists(fs::symlink_status(file, error)) || names.contains(file.filename()))
                claims.check_output(file);
        }
    });
}

void DatasetFolder::check_writable_views(std::span<const std::size_t> views) const {
    for (const std::size_t view : views) {
        for (const fs::path& file : claimed_files(view)) {
            // One file tells for all that are new in its folder.
            if (std::error_code error; view == views.front() || fs::exists(file, error)) check_creatable(file);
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
        } else if (record->file_sizes == file_sizes(view, record->labels)) {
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
                                                         : record->checksum == checksum(view, record->labels);
}

std::string DatasetFolder::checksum(std::size_t view, const ViewLabels& labels) const {
    Hasher sum;
    for (const fs::path& file : files_of(view, labels.wholes.size())) {
        // One that cannot be read counts as empty.
        error_of([&] { sum.add(read_file(file)); });
    }
    sum.add(checked_text(labels));
    return sum.result().hex();
}

void DatasetFolder::make_way_for(std::span<const std::size_t> views, const FolderState& state) const {
    if (!state.has(ViewState::finished) || state.has(ViewState::foreign) || state.has(ViewState::outdated)) {
        for (const fs::path& list : lists()) remove_file(list);
        if (dataset_.has(DatasetProduct::bop)) remove_bop_lists(dataset_);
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

ViewFindings DatasetFolder::write_view(const StagedView& staged, Image& image, bool is_final) const {
    const std::size_t view = staged.view;
    known_sound_[view] = false;
    remove_file(record_path(view));
    ViewFindings found = write_view_images(dataset_, staged, image);
    if (!is_final) return found;
    const int revision = current_revision();
    write_file_atomically(record_path(view),
                          record_json({dataset_.fingerprint(view, revision), file_sizes(view, found.labels),
                                       found.labels, revision, dataset_.reading(), checksum(view, found.labels)}));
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

std::vector<fs::path> DatasetFolder::files_of(std::size_t view, std::size_t whole_masks) const {
    std::vector<fs::path> files(kinds_.size());
    std::ranges::transform(kinds_, files.begin(), [&](const ImageKind& kind) { return path_ / kind.path(view); });
    if (dataset_.has(DatasetProduct::bop))
        std::ranges::move(BopView{dataset_, view}.files(whole_masks), std::back_inserter(files));
    return files;
}

std::vector<fs::path> DatasetFolder::claimed_files(std::size_t view) const {
    std::vector<fs::path> files = files_of(view, 1);
    files.push_back(record_path(view));
    return files;
}

std::vector<fs::path> DatasetFolder::lists() const {
    std::vector<fs::path> files{path_ / transforms, path_ / annotations, path_ / instances};
    if (has_yolo(dataset_)) files.insert(files.end(), {path_ / yolo_description, path_ / yolo_image_list});
    if (dataset_.has(DatasetProduct::sheet)) files.push_back(path_ / contact_sheet_name);
    return files;
}

std::optional<ViewRecord> DatasetFolder::read_record(std::size_t view) const {
    std::error_code error;
    if (!fs::exists(record_path(view), error)) return {};
    std::optional<ViewRecord> record;
    if (error_of([&] { record = parse_record(read_file(record_path(view))); }) || !record) return {};
    // Another set's regions need not fit this one.
    if (record->fingerprint != dataset_.fingerprint(view, record->picture_revision)) return record;
    return record->picture_revision >= 0 && are_possible(record->labels, dataset_, view) ? record : std::nullopt;
}

std::vector<std::uintmax_t> DatasetFolder::file_sizes(std::size_t view, const ViewLabels& labels) const {
    const std::vector<fs::path> files = files_of(view, labels.wholes.size());
    std::vector<std::uintmax_t> sizes(files.size());
    std::error_code error; // A missing file gets a size that no other has.
    std::ranges::transform(files, sizes.begin(), [&](const fs::path& file) { return fs::file_size(file, error); });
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
    // A record is gone only if another shard has begun that view again, and that one writes the lists anew.
    const ListedViews listed{views, [&](std::size_t view) {
                                 std::optional<ViewRecord> record = read_record(view);
                                 const bool is_own = record && record->fingerprint ==
                                                                   dataset_.fingerprint(view, record->picture_revision);
                                 return is_own ? std::move(record->labels) : ViewLabels{};
                             }};
    std::vector<std::future<void>> writes;
    const auto begin_if = [&](bool is_wanted, std::function<void()> write) {
        if (is_wanted) writes.push_back(std::async(std::launch::async, std::move(write)));
    };
    const InstanceTable* table = dataset_.shared_instances();
    begin_if(table != nullptr && dataset_.needs_instances(),
             [&] { write_file_atomically(path_ / instances, instances_json(*table)); });
    begin_if(dataset_.has(DatasetProduct::coco), [&] { write_coco(path_ / annotations, dataset_, listed); });
    begin_if(dataset_.has(DatasetProduct::bop), [&] { write_bop_lists(dataset_, listed); });
    begin_if(has_yolo(dataset_), [&] { write_yolo_lists(dataset_, views); });
    begin_if(dataset_.has(DatasetProduct::sheet), [&] { write_contact_sheet(dataset_, listed); });

    FirstError failure;
    for (std::future<void>& list : writes) failure.attempt([&] { list.get(); });
    // Last, so that whoever waits for it finds the others.
    failure.attempt([&] { write_transforms(path_ / transforms, dataset_, listed); });
    failure.rethrow();
}

} // namespace angara::engine
