// What `angara info` prints. The settings give the size that the memory was counted for.
#pragma once

#include <string>

#include "angara/inspection.h"

namespace angara::cli {

/// For people. Long lists are cut short unless `in_full`.
std::string format_info(const SceneSummary& info, const RenderSettings& settings, bool in_full);
void print_info_json(const SceneSummary& info, const RenderSettings& settings);

} // namespace angara::cli
