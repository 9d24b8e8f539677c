// Labels as Ultralytics and Darknet read them.
#pragma once

#include "dataset/dataset.h"

namespace angara::engine {

inline constexpr const char *yolo_description = "data.yaml", *yolo_image_list = "train.txt";

/// A line for each visible instance, with its box or its outline.
std::string yolo_labels(const ViewLayout& layout, const std::vector<Region>& regions, bool as_outlines);

/// Names the classes and the pictures. Throws an output error.
void write_yolo_lists(const Dataset& dataset, std::span<const std::size_t> views);

} // namespace angara::engine
