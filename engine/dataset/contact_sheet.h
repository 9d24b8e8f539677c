// A picture for checking a data set at a glance. It is drawn from the files, so it shows what was written.
#pragma once

#include "dataset/dataset.h"
#include "dataset/record.h"

namespace angara::engine {

inline constexpr const char* contact_sheet_name = "contact_sheet.png";

/// Some of the views, evenly spread, with their masks, boxes, classes and pose axes. Throws an output error.
void write_contact_sheet(const Dataset& dataset, const ListedViews& listed);

/// The first tile of the sheets in some of these subfolders, each with its folder's name. Throws an output error.
void write_overview_sheet(const std::filesystem::path& folder, const std::vector<std::string>& subfolders);

} // namespace angara::engine
