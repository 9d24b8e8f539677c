#include "dataset/folder.h"

#include <algorithm>
#include <array>
#include <charconv>

#include <tbb/parallel_for.h>

#include "base/error.h"
#include "base/file.h"
#include "session/corrections.h"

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

} // namespace

DatasetFolder::DatasetFolder(fs::path path, const Dataset& dataset)
    : path_(std::move(path)), dataset_(dataset), kinds_(image_kinds(dataset)) {
    std::error_code error;
    std::vector<fs::path> inputs = dataset.shot().files;
    inputs.push_back(dataset.options().poses);
    for (const fs::path& input : inputs) {
        if (std::ranges::any_of(lists, [&](const char* list) { return fs::equivalent(input, path_ / list, error); }))
            fail(ErrorKind::input, "{} would be overwritten; write to another folder", input.string());
    }

    for (const fs::path& folder : subfolders()) {
        fs::create_directories(folder, error);
        if (error) fail(ErrorKind::output, "cannot make the folder {}: {}", folder.string(), error.message());
    }
    check_writable(path_ / transforms);
    for (const ImageKind& kind : kinds_) check_output(path_ / kind.path(0), dataset.shot().output);
}

FolderState DatasetFolder::state() const {
    FolderState folder{std::vector(dataset_.size(), ViewState::missing)};
    std::vector<int> revisions(dataset_.size());
    tbb::parallel_for(std::size_t{0}, dataset_.size(), [&](std::size_t view) {
        const std::optional<ViewRecord> record = read_record(view);
        if (!record) return;
        const int revision = revisions[view] = record->picture_revision;
        if (revision > current_revision() || record->fingerprint != dataset_.fingerprint(view, revision)) {
            folder.views[view] = ViewState::foreign;
        } else if (record->file_sizes == file_sizes(view)) {
            folder.views[view] = ViewState::finished;
        }
    });

    for (std::size_t view = 0; view < revisions.size(); ++view) {
        if (folder.views[view] != ViewState::finished || revisions[view] == current_revision()) continue;
        if (!revision_) revision_ = dataset_.revision();
        if (std::string changes = revision_->changes_since(revisions[view]); !changes.empty()) {
            folder.views[view] = ViewState::outdated;
            folder.changes = std::move(changes);
        }
    }
    return folder;
}

void DatasetFolder::make_way_for(std::span<const std::size_t> views) const {
    for (const char* list : lists) remove_file(path_ / list);
    for (const std::size_t view : views) remove_file(record_path(view));
    for (const fs::path& folder : subfolders()) {
        std::error_code error;
        for (const fs::directory_entry& entry : fs::directory_iterator{folder, error}) {
            const std::optional<std::size_t> view = view_of_temporary(entry.path().filename().native());
            if (view && std::ranges::binary_search(views, *view)) fs::remove(entry.path(), error);
        }
    }
}

ViewFindings DatasetFolder::write_view(std::size_t view, Image& image) const {
    ViewFindings found = write_view_images(dataset_, view, image, path_);
    const int revision = current_revision();
    write_file_atomically(record_path(view), record_json({dataset_.fingerprint(view, revision), file_sizes(view),
                                                          found.regions, revision}));
    return found;
}

std::size_t DatasetFolder::write_lists() const {
    const std::vector<std::size_t> views = finished_views();
    write_lists(views);
    if (views.size() == dataset_.size()) return views.size();

    // Another shard may have finished the set meanwhile, and written the whole lists just before these partial ones.
    const std::vector<std::size_t> later = finished_views();
    if (later.size() < dataset_.size()) return views.size();
    write_lists(later);
    return later.size();
}

fs::path DatasetFolder::record_path(std::size_t view) const {
    return path_ / records / fmt::format("{:06}.json", view);
}

std::optional<ViewRecord> DatasetFolder::read_record(std::size_t view) const {
    std::error_code error;
    if (!fs::exists(record_path(view), error)) return {};
    try {
        return parse_record(read_file(record_path(view)));
    } catch (const Error&) {
        return {};
    }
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
    if (dataset_.has(Product::masks) || dataset_.has(Product::coco))
        write_file_atomically(path_ / instances, instances_json(dataset_.instances()));
    if (dataset_.has(Product::coco)) {
        // A record is gone only if another shard has begun that view again, and that one writes the lists anew.
        const auto regions_of = [&](std::size_t view) { return read_record(view).value_or(ViewRecord{}).regions; };
        write_file_atomically(path_ / annotations, coco_json(dataset_, views, regions_of));
    }
    write_file_atomically(path_ / transforms, transforms_json(dataset_, views));
}

} // namespace angara::engine
