#pragma once

#include <algorithm>
#include <atomic>

#include "base/job_lock.h"
#include "dataset/documents.h"
#include "dataset/view_images.h"

namespace angara::engine {

enum class ViewState {
    /// Also where a file of it is missing or has another size, or its record is damaged.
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
    /// Whether some are too old to say how the scene was read, where that is not plain.
    bool lacks_reading = false;

    bool has(ViewState state) const { return std::ranges::find(views, state) != views.end(); }
};

/// A dataset on disk. A view's record is written after its images, and marks it as finished. The files that list all
/// views follow from the records alone, so it does not matter which runs or machines made them. Several threads and
/// processes may write different views at once. Its functions throw output errors.
class DatasetFolder {
public:
    /// Makes the folders, and locks this job's shard. Throws an input error where a file of that shard, or the
    /// statistics, would overwrite one of `inputs` or each other.
    DatasetFolder(const Dataset& dataset, const std::set<std::filesystem::path>& inputs, const Log& log);

    /// For a process that exits without destroying this. Another thread may call it while views are written.
    void unlock() { lock_.reset(); }

    /// It opens no image.
    FolderState state() const;
    /// Reads the files of this shard's finished views, and counts those that are damaged as missing.
    void verify(FolderState& state) const;

    void check_writable_views(std::span<const std::size_t> views) const;

    /// Before these views, in rising order, are written: removes the temporary files that a killed run left of them,
    /// and the records and lists of any other set. Those of this set stay true meanwhile.
    void make_way_for(std::span<const std::size_t> views, const FolderState& state) const;

    /// One that is not final gets no record, and so is made again by the next run.
    ViewFindings write_view(const StagedView& staged, Image& image, bool is_final) const;

    /// Lists the finished views in transforms.json and the products' lists; where there are none, the outdated ones.
    /// Lists that would be complete leave out any view whose files are damaged. Returns how many are listed.
    std::size_t write_lists() const;

private:
    std::filesystem::path record_path(std::size_t view) const;
    /// All but its record.
    std::vector<std::filesystem::path> files_of(std::size_t view, std::size_t whole_masks) const;
    /// With its record, and the first of BOP's masks for all.
    std::vector<std::filesystem::path> claimed_files(std::size_t view) const;
    /// Those at the top of the folder.
    std::vector<std::filesystem::path> lists() const;
    void check_names(const std::set<std::filesystem::path>& inputs) const;
    std::string checksum(std::size_t view, const ViewLabels& labels) const;
    bool is_sound(std::size_t view) const;
    /// Nothing where it is missing or cannot be right.
    std::optional<ViewRecord> read_record(std::size_t view) const;
    std::vector<std::uintmax_t> file_sizes(std::size_t view, const ViewLabels& labels) const;
    std::vector<std::filesystem::path> subfolders() const;
    std::vector<std::size_t> finished_views() const;
    void write_lists(std::span<const std::size_t> views) const;
    /// `views` are all of the set. Returns how many of them are sound, and so listed.
    std::size_t write_whole_lists(std::vector<std::size_t> views) const;

    std::filesystem::path path_;
    const Dataset& dataset_;
    std::vector<ImageKind> kinds_;
    Log log_;
    /// For each view, whether this job has written it or checked its files, which spares reading them again.
    mutable std::vector<std::atomic<bool>> known_sound_;
    std::unique_ptr<JobLock> lock_;
    /// Found out only once an earlier revision's view has been met.
    mutable std::optional<PictureRevision> revision_;
};

} // namespace angara::engine
