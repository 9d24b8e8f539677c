#include "scene/paths.h"

#include <numeric>
#include <unordered_map>

#include <fmt/core.h>

#include "scene/scene.h"

namespace angara::engine {
namespace {

std::string escaped(std::string_view name) {
    std::string text;
    for (const char letter : name) {
        if (letter == '/' || letter == '[' || letter == '#' || letter == '\\') text += '\\';
        text += letter;
    }
    return text;
}

std::size_t family_of(std::optional<std::uint32_t> parent) { return parent ? *parent + 1 : 0; }

} // namespace

std::vector<std::string> distinct_names(const std::vector<std::string_view>& names) {
    struct Namesakes {
        std::size_t count = 0, named = 0;
    };
    std::unordered_map<std::string_view, Namesakes> groups;
    for (const std::string_view name : names) ++groups[name].count;

    std::vector<std::string> distinct;
    distinct.reserve(names.size());
    for (const std::string_view name : names) {
        Namesakes& group = groups[name];
        distinct.push_back(escaped(name));
        if (name.empty() || group.count > 1) distinct.back() += fmt::format("[{}]", group.named++);
    }
    return distinct;
}

NodePaths::NodePaths(const Scene& scene)
    : steps_(scene.nodes.size()), families_(steps_.size()), family_starts_(steps_.size() + 2) {
    for (const Node& node : scene.nodes) ++family_starts_[family_of(node.parent) + 1];
    std::partial_sum(family_starts_.begin(), family_starts_.end(), family_starts_.begin());
    std::vector<std::uint32_t> next = family_starts_;
    for (std::uint32_t i = 0; i < steps_.size(); ++i) families_[next[family_of(scene.nodes[i].parent)]++] = i;

    const auto name_children = [&](std::optional<std::uint32_t> parent) {
        const std::span<const std::uint32_t> family = children(parent);
        if (family.empty()) return;
        std::vector<std::string_view> names;
        names.reserve(family.size());
        for (const std::uint32_t child : family) names.emplace_back(scene.nodes[child].name);
        std::vector<std::string> distinct = distinct_names(names);
        for (std::size_t i = 0; i < family.size(); ++i) {
            const std::size_t length = (parent ? steps_[*parent].length : 0) + 1 + distinct[i].size();
            steps_[family[i]] = {std::move(distinct[i]), parent, length};
        }
    };
    name_children(std::nullopt);
    for (std::uint32_t i = 0; i < steps_.size(); ++i) name_children(i);
}

std::string NodePaths::operator[](std::size_t node) const {
    const Step* step = &steps_.at(node);
    std::string path(step->length, '/');
    for (; step != nullptr; step = step->parent ? &steps_[*step->parent] : nullptr)
        step->name.copy(&path[step->length - step->name.size()], step->name.size());
    return path;
}

std::string NodePaths::of_instance(std::size_t node, std::optional<std::uint32_t> instance) const {
    return instance ? (*this)[node] + '#' + std::to_string(*instance) : (*this)[node];
}

std::span<const std::uint32_t> NodePaths::children(std::optional<std::uint32_t> node) const {
    const std::size_t family = family_of(node);
    return std::span{families_}.subspan(family_starts_[family], family_starts_[family + 1] - family_starts_[family]);
}

} // namespace angara::engine
