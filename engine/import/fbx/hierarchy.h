// FBX's nodes: where each stands, and whether it shows.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "import/fbx/animations.h"
#include "import/interchange/model_builder.h"

namespace angara::engine::fbx {

/// A `Model` object.
struct FileNode {
    /// `InheritType`. The parent's scale applies after the node's own rotation as in any scene graph; or before it,
    /// which never shears; or not at all, as with Maya's segment scale compensation.
    enum class ParentScale { after_rotation, before_rotation, ignored };

    const Object& object;
    const FileNode* parent = nullptr;
    Property translation, rotation, scale, pre_rotation, post_rotation;
    Property rotation_offset, rotation_pivot, scaling_offset, scaling_pivot, visibility;
    std::int64_t rotation_order = 0;
    ParentScale parent_scale = ParentScale::after_rotation;
    /// Whether a child must undo this node's scale.
    bool is_scale_undone = false;
    /// Whether its own `visibility` counts, and whether its parent's does. `is_shown` is for this node alone.
    bool has_visibility = true, inherits_visibility = true, is_shown = true;
    /// Whether it is, or lies below, a level of detail other than the finest.
    bool is_coarse = false;
    /// In the scene.
    std::uint32_t index = 0;
};

class Hierarchy {
public:
    /// Adds all nodes to the scene. Throws an input error for one that is its own ancestor, or nested too deep.
    Hierarchy(const Document& document, const Animations& animations, interchange::ModelBuilder& builder);

    /// Parents come before their children.
    const std::deque<FileNode>& nodes() const { return nodes_; }
    /// Null for null, and for an object that is no node.
    const FileNode* find(const Object* object) const;

private:
    /// Of detail.
    enum class Level { only, finest, coarse };

    void add_subtree(const Object& object, FileNode* parent, Level level, std::size_t depth);
    FileNode read_node(const Object& object, const FileNode* parent) const;
    void add_to_scene(FileNode& node);

    const Document& document_;
    const Animations& animations_;
    interchange::ModelBuilder& builder_;
    std::deque<FileNode> nodes_;
    std::map<const Object*, const FileNode*> by_object_;
};

/// These refer to the node. The first leads to the file's space, not the scene's.
Varying<dmat4> world_transform_of(const FileNode& node);
Varying<bool> visibility_of(const FileNode& node);

/// What applies to the node's own mesh, and not to its children: 3ds Max's pivot.
dmat4 geometric_transform(const Object& node);

} // namespace angara::engine::fbx
