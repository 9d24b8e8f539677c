#include "scene/paths.h"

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

std::vector<std::string> node_paths(const Scene& scene) {
    const std::size_t count = scene.nodes.size();
    // The roots come first, as the children of nothing.
    std::vector<std::vector<std::uint32_t>> families(count + 1);
    for (std::uint32_t i = 0; i < count; ++i) {
        const auto& parent = scene.nodes[i].parent;
        families[parent ? *parent + 1 : 0].push_back(i);
    }

    std::vector<std::string> paths(count);
    for (std::size_t family = 0; family <= count; ++family) {
        const std::vector<std::uint32_t>& children = families[family];
        if (children.empty()) continue;
        std::vector<std::string_view> names;
        names.reserve(children.size());
        for (const std::uint32_t child : children) names.emplace_back(scene.nodes[child].name);
        const std::string prefix = family == 0 ? "/" : paths[family - 1] + "/";
        const std::vector<std::string> distinct = distinct_names(names);
        for (std::size_t i = 0; i < children.size(); ++i) paths[children[i]] = prefix + distinct[i];
    }
    return paths;
}

} // namespace angara::engine
