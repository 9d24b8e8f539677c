#include "import/fbx/corrections.h"

#include <algorithm>

#include "import/model_frame.h"

namespace angara::engine::fbx {
namespace {

bool differs(const dvec3& a, const dvec3& b) { return glm::distance(a, b) > 1e-5 * (1 + glm::length(b)); }

bool is_set(const Object& object, std::string_view property) {
    return differs(object.properties.vector(property, dvec3{0}), dvec3{0});
}

/// Assimp took pre-rotation and the order even where they are not active, and did not invert post-rotation.
bool was_turned_otherwise(const FileNode& node) {
    const Object& given = node.object;
    const std::int64_t order = given.properties.integer("RotationOrder", 0);
    return is_set(given, "PostRotation") || order != node.rotation_order ||
           differs(given.properties.vector("PreRotation", dvec3{0}), node.pre_rotation.at({})) ||
           (order != 0 && is_set(given, "GeometricRotation"));
}

bool passed_on_geometric_transform(const Object& node) {
    const bool has_one = is_set(node, "GeometricTranslation") || is_set(node, "GeometricRotation") ||
                         differs(node.properties.vector("GeometricScaling", dvec3{1}), dvec3{1});
    return has_one && !(node.parts("Model").empty() && node.parts("NodeAttribute").empty());
}

bool was_scaled_otherwise(const FileNode& node) {
    if (node.parent_scale == FileNode::ParentScale::after_rotation) return false;
    const dvec3 scale = node.parent->scale.scale_at({});
    return differs(scale, dvec3{node.parent_scale == FileNode::ParentScale::ignored ? 1 : scale.x});
}

/// Assimp read values for corners and for points only.
bool had_layers_left_out(const Record& mesh) {
    return std::ranges::any_of(mesh.children, [&](const Record& element) {
        const std::string_view name = element.name, mapping = element["MappingInformationType"].text();
        if (name != "LayerElementNormal" && name != "LayerElementUV" && name != "LayerElementColor") return false;
        return mapping != "ByPolygonVertex" && !mapping.starts_with("ByVert");
    });
}

bool lay_otherwise(const Object& texture, bool is_from_blender) {
    const Properties& given = texture.properties;
    const bool is_scaled = differs(given.vector("Scaling", dvec3{1}), dvec3{1});
    return is_set(texture, "Rotation") || is_set(texture, "UVSwap") || is_set(texture, "WrapModeU") ||
           is_set(texture, "WrapModeV") || (is_scaled && (is_from_blender || is_set(texture, "TextureScalingPivot")));
}

} // namespace

void note_corrections(const Document& document, const Hierarchy& hierarchy, const SourceFile& source) {
    for (const FileNode& node : hierarchy.nodes()) {
        if (was_turned_otherwise(node) || passed_on_geometric_transform(node.object) || was_scaled_otherwise(node))
            source.note_correction(1, "an FBX node's pivots and inherited scale now place it as its program does");
        if (node.object.owners.empty()) source.note_correction(1, "an FBX node without a connection now shows");
        if (glm::length(node.translation.at({})) > interchange::far_in_units) note_recentring(source);
    }
    for (const Object& object : document.objects()) {
        if (object.kind() == "Geometry" && had_layers_left_out(object.record))
            source.note_correction(1, "an FBX mesh now has the normals, UVs and colours of its faces");
        if (object.kind() == "Texture" && lay_otherwise(object, document.is_from_blender()))
            source.note_correction(1, "an FBX texture now turns, scales and ends as its file says");
    }
}

} // namespace angara::engine::fbx
