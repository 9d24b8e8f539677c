// The mark of a finished view.
#pragma once

#include <functional>

#include "dataset/labels.h"

namespace angara::engine {

/// What a finished view leaves besides its images, so that any later run can list it.
struct ViewRecord {
    std::string fingerprint;
    /// In bytes, for each of its other files.
    std::vector<std::uintmax_t> file_sizes;
    ViewLabels labels;
    int picture_revision = 0;
    /// As `Dataset::reading`.
    std::string reading;
    /// Of its files' bytes and its labels. Empty in the records of earlier releases.
    std::string checksum;
};

std::string record_json(const ViewRecord& record);

/// Nothing for a text that is not a whole record.
std::optional<ViewRecord> parse_record(std::string_view text);

/// The labels' part of the checksum.
std::string checked_text(const ViewLabels& labels);

/// The views that a list is to hold.
struct ListedViews {
    /// In rising order.
    std::span<const std::size_t> views;
    /// Reads a view's record. Any thread may call it.
    std::function<ViewLabels(std::size_t view)> labels_of;
};

} // namespace angara::engine
