// The names by which IDs, scene files and users tell things apart.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace angara::engine {

struct Scene;

/// Makes names distinct: one that is empty or repeated gets its position among its namesakes, as in "leg[2]". The
/// characters that paths give a meaning, / [ # and \, are escaped by a backslash.
std::vector<std::string> distinct_names(const std::vector<std::string_view>& names);

/// For each node, the distinct names from the root, as in "/car/wheel[2]". A path is put together when it is asked for,
/// since all of them together grow with the square of the hierarchy's depth.
class NodePaths {
public:
    explicit NodePaths(const Scene& scene);

    std::size_t size() const { return steps_.size(); }
    std::string operator[](std::size_t node) const;
    /// An instance adds "#7".
    std::string of_instance(std::size_t node, std::optional<std::uint32_t> instance) const;

    /// The last part of its path, without the slash.
    const std::string& step(std::size_t node) const { return steps_[node].name; }
    /// Without a node, those at the top.
    std::span<const std::uint32_t> children(std::optional<std::uint32_t> node) const;

private:
    struct Step {
        std::string name;
        std::optional<std::uint32_t> parent;
        /// Of the whole path.
        std::size_t length = 0;
    };

    std::vector<Step> steps_;
    /// The nodes at the top, and then the children of each node; and where each of these families begins.
    std::vector<std::uint32_t> families_, family_starts_;
};

} // namespace angara::engine
