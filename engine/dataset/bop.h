// The layout of the Benchmark for 6D Object Pose Estimation, in the folder bop/ of a data set. Lengths are in
// millimetres, and cameras are OpenCV's. The functions that write throw output errors.
#pragma once

#include "dataset/dataset.h"
#include "dataset/record.h"

namespace angara::engine {

/// The files of one view.
class BopView {
public:
    BopView(const Dataset& dataset, std::size_t view);

    std::filesystem::path color() const;
    std::filesystem::path depth() const { return scene_ / "depth" / (name_ + ".png"); }
    /// All of them, for a view with so many whole masks.
    std::vector<std::filesystem::path> files(std::size_t objects) const;

    void make_folders() const;
    /// Also removes those that an earlier view with more objects left.
    void write_masks(const ViewLabels& labels, const glm::ivec2& size) const;

private:
    std::filesystem::path mask(std::size_t object, bool is_whole) const;

    std::filesystem::path scene_;
    std::string name_;
    bool is_jpeg_;
};

/// Not atomically, and without waiting for the disk: a view has dozens, and its record tells whether they are whole.
void write_bop_file(const std::filesystem::path& path, std::string_view bytes);

/// The files that `write_bop_lists` writes.
std::vector<std::filesystem::path> bop_list_files(const Dataset& dataset);

/// Removes the lists of all of BOP's scenes, also those of a larger set.
void remove_bop_lists(const Dataset& dataset);

/// The cameras, poses and visibilities of these views, and the models.
void write_bop_lists(const Dataset& dataset, const ListedViews& listed);

} // namespace angara::engine
