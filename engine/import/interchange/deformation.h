// Skins and morph targets as files give them, for a mesh's points, and how they become a `Deformer`.
#pragma once

#include <vector>

#include "import/interchange/curve.h"
#include "import/interchange/shape.h"

namespace angara::engine::interchange {

struct Skin {
    struct Weight {
        std::uint32_t point = 0, joint = 0;
        float weight = 0;
    };

    /// Their matrices start from the file's space of the points.
    std::vector<Joint> joints;
    /// In any order. Those of points that do not exist, and those that are not above 0, are passed over.
    std::vector<Weight> weights;
    /// For each point, how far it follows dual quaternions in place of the linear blend. Empty where none does.
    std::vector<double> dual_shares;
};

/// What a weight of 1 adds to some of the points.
using PointOffsets = std::vector<std::pair<std::uint32_t, vec3>>;

struct Deformation {
    Skin skin;
    std::vector<PointOffsets> targets;
    /// One for each target.
    Varying<std::vector<double>> weights = constant(std::vector<double>{});

    bool empty() const { return skin.joints.empty() && targets.empty(); }
};

/// For the parts of the shape that have triangles. Normals turn with the faces that a morph target moves.
Deformer make_deformer(const Shape& shape, const Deformation& deformation, Budget& budget);

/// A linear skin that gives, in this one pose, what `Skin::dual_shares` asks for. It has a joint for each point.
Skin freeze_dual_quaternions(const Skin& skin, const std::vector<dmat4>& world, Budget& budget);

} // namespace angara::engine::interchange
