#include "import/scene_file/addresses.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/error.h"
#include "base/printable.h"
#include "scene/texture_uses.h"

namespace angara::engine::scene_file {
namespace {

template <typename Named>
std::vector<std::string_view> names_of(const std::vector<Named>& items) {
    std::vector<std::string_view> names;
    names.reserve(items.size() + 1);
    for (const Named& item : items) names.emplace_back(item.name);
    return names;
}

std::vector<std::shared_ptr<const Bitmap>> bitmaps_of(const Scene& scene) {
    std::vector<std::shared_ptr<const Bitmap>> bitmaps;
    std::set<const void*> seen;
    for_each_texture(scene, [&](const Texture& texture) {
        if (seen.insert(texture.bitmap.get()).second) bitmaps.push_back(texture.bitmap);
    });
    return bitmaps;
}

/// Without their folders, which depend on where the scene was opened from.
Addresses addresses_of(const std::vector<std::shared_ptr<const Bitmap>>& bitmaps) {
    std::vector<std::string_view> names;
    names.reserve(bitmaps.size());
    for (const auto& bitmap : bitmaps)
        names.push_back(std::string_view{bitmap->name}.substr(bitmap->name.find_last_of("/\\") + 1));
    return Addresses::of_names(names);
}

} // namespace

Addresses::Addresses(std::vector<std::string> distinct) : names_(std::move(distinct)) {
    for (std::uint32_t i = 0; i < names_.size(); ++i) {
        names_[i] = printable(names_[i]);
        indices_.emplace(names_[i], i);
    }
}

Addresses Addresses::of_names(const std::vector<std::string_view>& names) { return Addresses{distinct_names(names)}; }
Addresses Addresses::of_meshes(const Scene& scene) { return of_names(names_of(scene.meshes)); }

Addresses Addresses::of_materials(const Scene& scene) {
    std::vector<std::string_view> names = names_of(scene.materials);
    names.emplace_back(scene.default_material.name);
    return of_names(names);
}

std::uint32_t Addresses::find(const std::string& name, const Json& place) const {
    if (const auto found = indices_.find(name); found != indices_.end()) return found->second;
    place.refuse(fmt::format("there is no \"{}\"; {}", name, suggest(name, {names_.begin(), names_.end()})));
}

NodeAddresses::NodeAddresses(const Scene& scene) : paths_(scene) {
    for (std::uint32_t i = 0; i < paths_.size(); ++i)
        children_.try_emplace({scene.nodes[i].parent, printable(paths_.step(i))}, i);
}

std::string NodeAddresses::operator[](std::size_t node) const { return printable(paths_[node]); }

std::optional<std::uint32_t> NodeAddresses::find(std::string_view path) const {
    std::optional<std::uint32_t> node;
    while (path.starts_with('/')) {
        std::size_t end = 1;
        while (end < path.size() && path[end] != '/') end += path[end] == '\\' ? 2 : 1;
        const auto child = children_.find({node, std::string{path.substr(1, end - 1)}});
        if (child == children_.end()) return std::nullopt;
        node = child->second;
        path.remove_prefix(std::min(end, path.size()));
    }
    return node;
}

std::uint32_t NodeAddresses::find(const std::string& path, const Json& place) const {
    if (const std::optional<std::uint32_t> node = find(path)) return *node;
    place.refuse(fmt::format("there is no \"{}\"; {}", path, suggestion(path)));
}

std::string NodeAddresses::suggestion(std::string_view path) const {
    // The paths of a very deep hierarchy would fill the memory.
    constexpr std::size_t most_bytes = std::size_t{1} << 24;
    std::vector<std::string> known;
    for (std::size_t bytes = 0; known.size() < paths_.size() && bytes < most_bytes; bytes += known.back().size())
        known.push_back((*this)[known.size()]);
    return suggest(path, {known.begin(), known.end()});
}

std::uint32_t find_node(const Scene& scene, const NodeAddresses& paths, std::string_view name) {
    if (const std::optional<std::uint32_t> node = paths.find(name)) return *node;
    const std::vector<Node>& nodes = scene.nodes;
    const auto first = static_cast<std::uint32_t>(std::ranges::find(nodes, name, &Node::name) - nodes.begin());
    const auto namesakes = std::ranges::count(nodes, name, &Node::name);
    if (namesakes == 1) return first;
    if (namesakes > 1)
        fail(ErrorKind::input, "{} objects are named \"{}\"; give a path, such as \"{}\"", namesakes, name,
             paths[first]);
    std::vector<std::string_view> names = names_of(nodes);
    std::erase(names, "");
    fail(ErrorKind::input, "there is no object \"{}\"; {}", name,
         name.starts_with('/') || names.empty() ? paths.suggestion(name) : suggest(name, names));
}

Images::Images(const Scene& scene) : bitmaps(bitmaps_of(scene)), names(addresses_of(bitmaps)) {}

} // namespace angara::engine::scene_file
