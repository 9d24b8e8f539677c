// Keyframes, skins and morph targets, as glTF has them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "angara/ids.h"
#include "angara/pose.h"
#include "angara/transform.h"

namespace angara {

/// A few numbers that change with time. They are kept as floats.
struct Track {
    /// In seconds: at least one, and none less than the one before.
    std::vector<double> times;
    /// The same count for each time. A cubic key has its in-tangents, its values and its out-tangents.
    std::vector<double> values;
    Interpolation interpolation = Interpolation::linear;
};

struct AnimationChannel {
    Animated what = Animated::translation;
    /// Unless it drives a material.
    ObjectId object{};
    Track track;
    /// For `input` and a texture's transform, with an input such as "base_color". The default material cannot be
    /// animated.
    MaterialId material{};
    std::string input;
    /// Where there is one, its single number multiplies the track's, as a strength does a colour.
    std::optional<Track> gain;
};

struct Animation {
    std::string name;
    std::vector<AnimationChannel> channels;
};

/// What a weight of 1 adds to each vertex. Each list is empty, or has a value for each vertex.
struct MorphTarget {
    std::vector<Vec3> positions, normals, tangents;
    std::vector<Vec2> uvs, second_uvs;
    std::vector<Vec4> colors;
};

/// Four of the joints that pull each vertex, as indices into `Deformer::joints`. One of weight 0 need not exist.
struct Influences {
    std::vector<std::array<std::uint32_t, 4>> joints;
    std::vector<Vec4> weights;
};

/// How one part of a mesh deforms.
struct PartDeformer {
    std::vector<MorphTarget> targets;
    std::vector<Influences> influences;
};

struct Joint {
    ObjectId object{};
    /// From the mesh's space to the joint's, in the bind pose.
    Transform inverse_bind;
};

/// Morphs an object's mesh, and then skins it.
struct Deformer {
    /// One for each part of the mesh.
    std::vector<PartDeformer> parts;
    /// Of the morph targets, where no animation sets them.
    std::vector<double> weights;
    /// Empty without a skin. With one, the joints alone place the mesh, whatever its object's transform.
    std::vector<Joint> joints;
};

} // namespace angara
