// From a rendered view to its files.
#pragma once

#include "dataset/dataset.h"

namespace angara::engine {

/// The files that each view has, by product, in the order in which they are listed. BOP's are not among them.
struct ImageKind {
    /// Nothing for the layers.
    std::optional<DatasetProduct> product;
    std::string folder, extension;
    /// Of its path in a frame of transforms.json.
    std::string key;

    /// From the dataset's folder.
    std::string path(std::size_t view) const { return fmt::format("{}/{:06}{}", folder, view, extension); }
};

/// Those that the dataset has. The colour is the first.
std::vector<ImageKind> image_kinds(const Dataset& dataset);

/// What was found while a view was written.
struct ViewFindings {
    ViewLabels labels;
    /// Whether some depth was too great for 16 bits of millimetres.
    bool is_too_deep = false;
};

/// Throws an output error.
ViewFindings write_view_images(const Dataset& dataset, const StagedView& staged, Image& image);

} // namespace angara::engine
