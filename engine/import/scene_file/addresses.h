// How a scene file names the parts of a scene that came from elsewhere: as IDs do, and as `printable` spells that.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "import/json.h"
#include "scene/paths.h"
#include "scene/scene.h"

namespace angara::engine::scene_file {

/// The distinct names of the items of a list.
class Addresses {
public:
    static Addresses of_meshes(const Scene& scene);
    /// The default material comes last.
    static Addresses of_materials(const Scene& scene);
    static Addresses of_names(const std::vector<std::string_view>& names);

    const std::string& operator[](std::size_t index) const { return names_.at(index); }
    bool contains(const std::string& name) const { return indices_.contains(name); }
    /// Refuses any other name at `place`, and suggests the nearest.
    std::uint32_t find(const std::string& name, const Json& place) const;

private:
    explicit Addresses(std::vector<std::string> distinct);

    std::vector<std::string> names_;
    std::unordered_map<std::string, std::uint32_t> indices_;
};

/// The same for the paths of nodes.
class NodeAddresses {
public:
    explicit NodeAddresses(const Scene& scene);

    std::string operator[](std::size_t node) const;
    std::optional<std::uint32_t> find(std::string_view path) const;
    /// Refuses any other path at `place`, and suggests the nearest.
    std::uint32_t find(const std::string& path, const Json& place) const;
    /// Words for a path that is unknown: the nearest, or some that there are.
    std::string suggestion(std::string_view path) const;

private:
    NodePaths paths_;
    /// By the parent, and the last part of the path.
    std::map<std::pair<std::optional<std::uint32_t>, std::string>, std::uint32_t> children_;
};

/// By its path, or by a name that no other node has. Throws an input error that suggests one.
std::uint32_t find_node(const Scene& scene, const NodeAddresses& paths, std::string_view name);

/// The bitmaps that a scene's materials and decals read, in the order of first use.
struct Images {
    explicit Images(const Scene& scene);

    std::vector<std::shared_ptr<const Bitmap>> bitmaps;
    Addresses names;
};

} // namespace angara::engine::scene_file
