#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "angara/pose.h"
#include "scene/scene.h"

namespace angara::engine {

/// A transform in the parts that animations change: scale, then rotation, then translation.
struct NodePose {
    dvec3 translation{0};
    /// A quaternion, with w last. Its length does not matter.
    glm::dvec4 rotation{0, 0, 0, 1};
    dvec3 scale{1};

    dmat4 matrix() const;
};

/// A few numbers that change with time, as a glTF sampler has them.
struct Track {
    /// In seconds: at least one, and none less than the one before.
    std::vector<float> times;
    /// The same count for each time. A cubic key has its in-tangents, its values and its out-tangents.
    std::vector<float> values;
    Interpolation interpolation = Interpolation::linear;

    /// The numbers in one value.
    std::size_t width() const { return values.size() / times.size() / (interpolation == Interpolation::cubic ? 3 : 1); }
};

/// Whether a channel's target is a material, and not a node.
inline bool drives_material(Animated what) { return what == Animated::input || what >= Animated::uv_offset; }

struct AnimationChannel {
    /// A node, or a material.
    std::uint32_t target = 0;
    Animated what = Animated::translation;
    /// Angles are in radians here, as in glTF.
    std::shared_ptr<const Track> track;
    /// Where there is one, its single number multiplies the track's, as a strength does a colour.
    std::shared_ptr<const Track> gain;
    Input input{};
};

struct Animation {
    std::string name;
    std::vector<AnimationChannel> channels;
};

/// What a weight of 1 adds to each vertex. Each list is empty, or as long as the geometry's.
struct MorphTarget {
    std::vector<vec3> positions, normals, tangents;
    std::array<std::vector<vec2>, 2> uvs;
    std::vector<vec4> colors;
};

/// Four of the joints that pull each vertex. A joint whose weight is 0 need not exist.
struct Influences {
    std::vector<glm::uvec4> joints;
    std::vector<vec4> weights;
};

/// A mesh part before morphing and skinning.
struct Deformable {
    std::shared_ptr<const Geometry> rest;
    std::vector<MorphTarget> targets;
    std::vector<Influences> influences;
};

struct Joint {
    std::uint32_t node = 0;
    /// From the mesh's space to the joint's, in the bind pose.
    dmat4 inverse_bind{1};
};

/// How a node deforms its mesh.
struct Deformer {
    /// One for each part of the mesh.
    std::vector<std::shared_ptr<const Deformable>> parts;
    /// Of the morph targets, where no animation sets them.
    std::vector<double> weights;
    /// Empty without a skin. With one, the joints alone place the mesh, whatever its node's transform.
    std::vector<Joint> joints;
};

/// What `pose_scene` (pose.h) needs to move a scene.
struct Rig {
    /// Several may have one name, and are then played together.
    std::vector<Animation> animations;
    /// By node: the transform of each that a channel translates, rotates or scales.
    std::map<std::uint32_t, NodePose> placements;
    /// By node.
    std::map<std::uint32_t, Deformer> deformers;
    /// In a posed scene that has decals: the scene before the pose, on which they are projected.
    std::shared_ptr<const Scene> at_rest;
};

/// Where the first node and the first material of one scene lie after it was appended to another.
struct RigOffsets {
    std::uint32_t nodes = 0, materials = 0;
};

/// Gives `scene` the rig of `model` too, if that has one. The model's nodes and materials must have kept their order,
/// and its meshes their parts. Nodes may share meshes.
void append_rig(Scene& scene, const Scene& model, RigOffsets offsets);

/// Morphs and then skins the parts of `mesh`, for the node with this deformer. `world` is from `world_transforms`.
void deform(Mesh& mesh, std::uint32_t node, const Deformer& deformer, const std::vector<double>& weights,
            const std::vector<dmat4>& world);

/// The same whatever the node's transform is, a scale of 0 too: it sets the node's `skin_space`. `world` is from
/// `node_transforms`.
void deform_node(Scene& scene, std::uint32_t node, Mesh& mesh, const Deformer& deformer,
                 const std::vector<double>& weights, const std::vector<dmat4>& world);

} // namespace angara::engine
