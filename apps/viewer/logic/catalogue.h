#pragma once

#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "angara/scene.h"

namespace angara::viewer {

/// What takes long to learn about a scene, and no edit changes.
struct Catalogue {
    explicit Catalogue(const Scene& scene);

    /// Its path is empty.
    struct ObjectEntry : ObjectDescription {
        /// Never empty.
        std::string label;
        std::vector<ObjectId> children;
        /// The AOV "object-id" of each instance, or of the object itself; empty without a mesh.
        std::vector<std::uint32_t> aov_ids;
        bool has_instances = false;
    };

    struct MaterialEntry {
        std::string label;
        std::uint32_t aov_id = 0;
    };

    const ObjectEntry& operator[](ObjectId id) const { return objects.at(id); }
    const MaterialEntry& operator[](MaterialId id) const { return materials.at(id); }

    /// In the scene's order.
    std::vector<ObjectId> all, roots, cameras;
    std::unordered_map<ObjectId, ObjectEntry> objects;
    std::unordered_map<MaterialId, MaterialEntry> materials;
};

struct OutlineRow {
    ObjectId object{};
    int depth = 0;

    bool operator==(const OutlineRow&) const = default;
};

/// The tree, depth first, as far as its objects are `expanded`.
std::vector<OutlineRow> outline(const Catalogue& catalogue, const std::set<ObjectId>& expanded);

/// The objects that have `text`, in any letter case, in their name or in that of one of their materials.
std::vector<OutlineRow> search(const Scene& scene, const Catalogue& catalogue, std::string_view text);

} // namespace angara::viewer
