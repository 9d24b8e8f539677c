// The FBX SDK's guide, "Computing transformation matrices", gives a node's transform as
//
//     T * Roff * Rp * Rpre * R * inverse(Rpost) * inverse(Rp) * Soff * Sp * S * inverse(Sp),
//
// which is a scale, then a rotation, then a translation. Where a node does not take its parent's scale P in the usual
// way, it gets T * inverse(P) * R * S * K here, with K the part of that scale which it keeps.
#include "import/fbx/hierarchy.h"

#include <algorithm>

#include "import/interchange/node_pose.h"

namespace angara::engine::fbx {
namespace {

using interchange::make_pose;
using interchange::merge;
using ParentScale = FileNode::ParentScale;

bool undoes_scale(const FileNode& node) { return node.parent_scale != ParentScale::after_rotation; }

dvec3 own_scale(const FileNode& node, const Moment& moment) {
    const dvec3 scale = node.scale.scale_at(moment);
    return node.is_scale_undone ? interchange::invertible(scale) : scale;
}

/// K.
dvec3 kept_scale(const FileNode& node, const Moment& moment) {
    dvec3 kept{1};
    for (const FileNode* below = &node; undoes_scale(*below); below = below->parent) {
        if (below->parent_scale == ParentScale::before_rotation) kept *= own_scale(*below->parent, moment);
    }
    return kept;
}

/// P.
dvec3 undone_scale(const FileNode& node, const Moment& moment) {
    return undoes_scale(node) ? own_scale(*node.parent, moment) * kept_scale(*node.parent, moment) : dvec3{1};
}

Drivers drivers_of_undone_scale(const FileNode& node) {
    Drivers drivers;
    for (const FileNode* below = &node; undoes_scale(*below); below = below->parent) {
        if (below == &node || below->parent_scale == ParentScale::before_rotation)
            merge(drivers, below->parent->scale.drivers());
    }
    return drivers;
}

Drivers drivers_of(const FileNode& node) {
    Drivers drivers = drivers_of_undone_scale(node);
    for (const Property* property :
         {&node.translation, &node.rotation, &node.scale, &node.pre_rotation, &node.post_rotation,
          &node.rotation_offset, &node.rotation_pivot, &node.scaling_offset, &node.scaling_pivot})
        merge(drivers, property->drivers());
    return drivers;
}

/// All but inverse(P).
NodePose own_pose(const FileNode& node, const Moment& moment) {
    const glm::dquat turn = euler_rotation(node.pre_rotation.at(moment)) *
                            node.rotation.rotation_at(moment, node.rotation_order) *
                            glm::conjugate(euler_rotation(node.post_rotation.at(moment)));
    const dvec3 scale = own_scale(node, moment);
    const dvec3 pivot = node.rotation_pivot.at(moment), scaling_pivot = node.scaling_pivot.at(moment);
    const dvec3 before_turn = node.scaling_offset.at(moment) + (1.0 - scale) * scaling_pivot - pivot;
    return make_pose(node.translation.at(moment) + node.rotation_offset.at(moment) + pivot + turn * before_turn, turn,
                     scale * kept_scale(node, moment));
}

/// T * inverse(P), and the rest.
NodePose outer_pose(const FileNode& node, const Moment& moment) {
    return {.translation = own_pose(node, moment).translation, .scale = 1.0 / undone_scale(node, moment)};
}

NodePose inner_pose(const FileNode& node, const Moment& moment) {
    NodePose pose = own_pose(node, moment);
    pose.translation = dvec3{0};
    return pose;
}

dmat4 local_transform(const FileNode& node, const Moment& moment) {
    return outer_pose(node, moment).matrix() * inner_pose(node, moment).matrix();
}

/// Whether P is the same along all axes at every key, so that it can change places with R.
bool undoes_even_scale(const FileNode& node, interchange::Budget& budget) {
    const auto is_even = [&](const Moment& moment) {
        const dvec3 scale = undone_scale(node, moment);
        return glm::distance(scale, dvec3{scale.x}) <= 1e-5 * std::abs(scale.x);
    };
    for (const auto& [take, curves] : drivers_of_undone_scale(node)) {
        for (const interchange::Curve* curve : curves) {
            budget.reserve(curve->keys.size(), sizeof(double));
            for (const interchange::Curve::Key& key : curve->keys) {
                if (!is_even({take, key.time})) return false;
            }
        }
    }
    return is_even({});
}

const Object* parent_of(const Object& node) {
    const auto link = std::ranges::find_if(node.owners, [](const Object::Link& owner) {
        return owner.property.empty() && owner.object->kind() == "Model";
    });
    return link != node.owners.end() ? link->object : nullptr;
}

bool is_in_hidden_layer(const Object& node) {
    return std::ranges::any_of(node.owners, [](const Object::Link& owner) {
        return owner.object->subtype() == "DisplayLayer" && owner.object->properties.integer("Show", 1) == 0;
    });
}

bool is_lod_group(const Object& node) {
    return node.subtype() == "LodGroup" || !node.parts("NodeAttribute", "LodGroup").empty();
}

} // namespace

Hierarchy::Hierarchy(const Document& document, const Animations& animations, interchange::ModelBuilder& builder)
    : document_(document), animations_(animations), builder_(builder) {
    // Some files leave out the connections to the root.
    std::vector<const Object*> candidates = document.root().parts("Model");
    for (const Object& object : document.objects()) {
        if (object.kind() == "Model") candidates.push_back(&object);
    }
    for (const Object* object : candidates) {
        if (parent_of(*object) == nullptr) add_subtree(*object, nullptr, Level::only, 0);
    }
    for (const Object* object : candidates) {
        if (find(object) == nullptr)
            fail(ErrorKind::input, "node \"{:.200}\" is its own ancestor, or lies below one that is", object->name);
    }
    // Only now is it known whose scale must be undone.
    for (FileNode& node : nodes_) add_to_scene(node);
}

const FileNode* Hierarchy::find(const Object* object) const {
    const auto found = by_object_.find(object);
    return found != by_object_.end() ? found->second : nullptr;
}

FileNode Hierarchy::read_node(const Object& object, const FileNode* parent) const {
    const Properties& given = object.properties;
    const auto read = [&](const char* name, double fallback) { return animations_.property(object, name, fallback); };
    FileNode node{.object = object,
                  .parent = parent,
                  .translation = read("Lcl Translation", 0),
                  .rotation = read("Lcl Rotation", 0),
                  .scale = read("Lcl Scaling", 1),
                  .rotation_offset = read("RotationOffset", 0),
                  .rotation_pivot = read("RotationPivot", 0),
                  .scaling_offset = read("ScalingOffset", 0),
                  .scaling_pivot = read("ScalingPivot", 0),
                  .visibility = read("Visibility", 1)};
    if (given.integer("RotationActive", 1) != 0 && given.integer("RotationSpaceForLimitOnly", 0) == 0) {
        node.pre_rotation = read("PreRotation", 0);
        node.post_rotation = read("PostRotation", 0);
        node.rotation_order = given.integer("RotationOrder", 0);
    }
    const std::int64_t inheritance = parent != nullptr ? given.integer("InheritType", 1) : 1;
    if (inheritance == 0) node.parent_scale = ParentScale::before_rotation;
    if (inheritance == 2) node.parent_scale = ParentScale::ignored;
    // In Blender, hiding an object leaves its children alone, whatever its exporter writes.
    node.inherits_visibility = given.integer("Visibility Inheritance", 1) != 0 && !document_.is_from_blender();
    node.is_shown = given.integer("Show", 1) != 0 && !is_in_hidden_layer(object);
    return node;
}

void Hierarchy::add_subtree(const Object& object, FileNode* parent, Level level, std::size_t depth) {
    constexpr std::size_t deepest = interchange::ModelBuilder::deepest_nesting;
    if (by_object_.contains(&object)) return;
    if (depth == deepest) fail(ErrorKind::input, "its nodes nest more than {} deep", deepest);
    FileNode& node = nodes_.emplace_back(read_node(object, parent));
    by_object_[&object] = &node;
    if (undoes_scale(node)) parent->is_scale_undone = true;
    node.is_coarse = level == Level::coarse || (parent != nullptr && parent->is_coarse);
    // Maya saves as hidden all levels but the one that its camera saw last.
    node.has_visibility = level != Level::finest;

    Level next = is_lod_group(object) ? Level::finest : Level::only;
    for (const Object* child : object.parts("Model")) {
        if (parent_of(*child) != &object) continue;
        add_subtree(*child, &node, next, depth + 1);
        if (next == Level::finest) next = Level::coarse;
    }
}

void Hierarchy::add_to_scene(FileNode& node) {
    std::optional<std::uint32_t> parent;
    if (node.parent != nullptr) parent = node.parent->index;
    const Drivers drivers = drivers_of(node);
    const auto add = [&](const std::string& name, const std::function<NodePose(const Moment&)>& pose_at) {
        return builder_.add_node(name, parent, pose_at({}).matrix(), {pose_at, drivers});
    };
    if (drivers.empty()) {
        node.index = builder_.add_node(node.object.name, parent, local_transform(node, {}));
    } else if (undoes_even_scale(node, document_.budget())) {
        node.index = add(node.object.name, [&](const Moment& moment) {
            NodePose pose = own_pose(node, moment);
            pose.scale /= undone_scale(node, moment);
            return pose;
        });
    } else {
        // Together they shear, which the tracks of one node cannot.
        parent = add("", [&](const Moment& moment) { return outer_pose(node, moment); });
        node.index = add(node.object.name, [&](const Moment& moment) { return inner_pose(node, moment); });
    }
}

Varying<dmat4> world_transform_of(const FileNode& node) {
    Varying<dmat4> world{[&node](const Moment& moment) {
        dmat4 matrix{1};
        for (const FileNode* above = &node; above != nullptr; above = above->parent)
            matrix = local_transform(*above, moment) * matrix;
        return matrix;
    }};
    for (const FileNode* above = &node; above != nullptr; above = above->parent)
        merge(world.drivers, drivers_of(*above));
    return world;
}

Varying<bool> visibility_of(const FileNode& node) {
    if (!node.is_shown || node.is_coarse) return interchange::constant(false);
    std::vector<const Property*> switches;
    for (const FileNode* above = &node; above != nullptr;
         above = above->inherits_visibility ? above->parent : nullptr) {
        if (above->has_visibility) switches.push_back(&above->visibility);
    }
    Varying<bool> is_visible{[switches](const Moment& moment) {
        return std::ranges::all_of(switches, [&](const Property* on) { return on->number_at(moment) > 0; });
    }};
    // Exporters bake a visibility that never changes, too.
    for (const Property* on : switches) {
        const bool saved = on->number_at({}) > 0;
        for (const auto& [take, curves] : on->drivers()) {
            for (const interchange::Curve* curve : curves) {
                if (std::ranges::any_of(curve->keys, [&](const auto& key) { return (key.value > 0) != saved; }))
                    is_visible.drivers[take].insert(curve);
            }
        }
    }
    return is_visible;
}

dmat4 geometric_transform(const Object& node) {
    const Properties& given = node.properties;
    return make_pose(given.vector("GeometricTranslation", dvec3{0}),
                     euler_rotation(given.vector("GeometricRotation", dvec3{0})),
                     given.vector("GeometricScaling", dvec3{1}))
        .matrix();
}

} // namespace angara::engine::fbx
