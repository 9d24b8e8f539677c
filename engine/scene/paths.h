// The names by which IDs, scene files and users tell things apart.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace angara::engine {

struct Scene;

/// Makes names distinct: one that is empty or repeated gets its position among its namesakes, as in "leg[2]". The
/// characters that paths give a meaning, / [ # and \, are escaped by a backslash.
std::vector<std::string> distinct_names(const std::vector<std::string_view>& names);

/// For each node, the distinct names from the root, as in "/car/wheel[2]".
std::vector<std::string> node_paths(const Scene& scene);

} // namespace angara::engine
