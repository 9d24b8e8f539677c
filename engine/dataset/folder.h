#pragma once

#include <algorithm>

#include "dataset/documents.h"
#include "dataset/view_images.h"

namespace angara::engine {

enum class ViewState {
    /// Also where a file of it is missing or cut short.
    missing,
    finished,
    /// Finished, but before a correction that has changed its picture.
    outdated,
    /// From another scene or with other settings.
    foreign,
};

struct FolderState {
    /// Of every view.
    std::vector<ViewState> views;
    /// Why some are outdated.
    std::string changes;

    bool has(ViewState state) const { return std::ranges::find(views, state) != views.end(); }
};

/// A dataset on disk. A view's record is written after its images, and marks it as finished. The files that list all
/// views follow from the records alone, so it does not matter which runs or machines made them. Several threads and
/// processes may write different views at once. Its functions throw output errors.
class DatasetFolder {
public:
    /// Makes the folders and checks that they can be written. Throws an input error where that would overwrite an
    /// input.
    DatasetFolder(std::filesystem::path path, const Dataset& dataset);

    FolderState state() const;

    /// Before these views, in rising order, are written: removes their records, the temporary files that a killed run
    /// left of them, and the lists, which would be out of date.
    void make_way_for(std::span<const std::size_t> views) const;

    ViewFindings write_view(std::size_t view, Image& image) const;

    /// Lists the finished views in transforms.json and annotations.json; where there are none, the outdated ones.
    /// Returns how many there are.
    std::size_t write_lists() const;

private:
    std::filesystem::path record_path(std::size_t view) const;
    std::optional<ViewRecord> read_record(std::size_t view) const;
    std::vector<std::uintmax_t> file_sizes(std::size_t view) const;
    std::vector<std::filesystem::path> subfolders() const;
    std::vector<std::size_t> finished_views() const;
    void write_lists(std::span<const std::size_t> views) const;

    std::filesystem::path path_;
    const Dataset& dataset_;
    std::vector<ImageKind> kinds_;
    /// Found out only once an earlier revision's view has been met.
    mutable std::optional<PictureRevision> revision_;
};

} // namespace angara::engine
