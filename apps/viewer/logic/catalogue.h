#pragma once

#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "angara/scene.h"

namespace angara::viewer {

/// What takes long to learn about a scene, and only an edit of its tree changes.
struct Catalogue {
    explicit Catalogue(const Scene& scene);

    /// Its path is empty.
    struct ObjectEntry : ObjectDescription {
        /// Never empty.
        std::string label;
        std::vector<ObjectId> children;
        /// The AOV "object-id" of each instance, or of the object itself; empty without a mesh.
        std::vector<std::uint32_t> aov_ids;
        bool has_instances = false, has_skin = false;
        /// Whether it, or one below it, is a mesh, a lamp, a camera or a joint. A saved deletion leaves objects that
        /// are not.
        bool holds_anything = false;
    };

    struct MaterialEntry {
        std::string label;
        std::uint32_t aov_id = 0;
    };

    const ObjectEntry& operator[](ObjectId id) const { return objects.at(id); }
    const MaterialEntry& operator[](MaterialId id) const { return materials.at(id); }

    /// In the scene's order.
    std::vector<ObjectId> all, roots, cameras, lamps;
    /// The meshes at the top that are named "backdrop", "floor" or "shadow ground". They are not the subject.
    std::vector<ObjectId> set_pieces;
    std::vector<AnimationDescription> animations;
    std::unordered_map<ObjectId, ObjectEntry> objects;
    std::map<MaterialId, MaterialEntry> materials;
};

/// "Box" for "Box 2".
std::string_view without_number(std::string_view name);

struct OutlineRow {
    ObjectId object{};
    int depth = 0;

    bool operator==(const OutlineRow&) const = default;
};

/// The tree, depth first, as far as its objects are `expanded` and hold anything.
std::vector<OutlineRow> outline(const Catalogue& catalogue, const std::set<ObjectId>& expanded);

/// The objects that have `text`, in any letter case, in their name or in that of one of their materials.
std::vector<OutlineRow> search(const Scene& scene, const Catalogue& catalogue, std::string_view text);

} // namespace angara::viewer
