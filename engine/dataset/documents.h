// The JSON files of a dataset.
#pragma once

#include <functional>
#include <optional>

#include "dataset/dataset.h"
#include "dataset/regions.h"

namespace angara::engine {

/// What a finished view leaves besides its images, so that any later run can list it.
struct ViewRecord {
    std::string fingerprint;
    /// In bytes, for each of `image_kinds`.
    std::vector<std::uintmax_t> file_sizes;
    std::vector<Region> regions;
    int picture_revision = 0;
    /// As `Dataset::reading`.
    std::string reading;
    /// Of its files' bytes and its regions. Empty in the records of earlier releases.
    std::string checksum;
};

std::string record_json(const ViewRecord& record);

/// Nothing for a text that is not a whole record.
std::optional<ViewRecord> parse_record(std::string_view text);

/// nerfstudio's transforms.json for these views.
std::string transforms_json(const Dataset& dataset, std::span<const std::size_t> views);

/// What the numbers in the masks stand for.
std::string instances_json(const InstanceTable& table);

/// COCO's annotations for these views. It asks for one view's regions at a time.
std::string coco_json(const Dataset& dataset, std::span<const std::size_t> views,
                      const std::function<std::vector<Region>(std::size_t view)>& regions_of);

} // namespace angara::engine
