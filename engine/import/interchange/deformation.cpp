#include "import/interchange/deformation.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "import/interchange/node_pose.h"

namespace angara::engine::interchange {
namespace {

using WeightsByPoint = std::vector<std::vector<Skin::Weight>>;

WeightsByPoint sort_weights(const Skin& skin, std::size_t point_count) {
    WeightsByPoint sorted(point_count);
    for (const Skin::Weight& weight : skin.weights) {
        if (weight.point < point_count && weight.weight > 0 && std::isfinite(weight.weight))
            sorted[weight.point].push_back(weight);
    }
    return sorted;
}

std::vector<Influences> make_influences(const Shape::Part& part, const WeightsByPoint& by_point, Budget& budget) {
    const std::size_t vertices = part.points.size();
    std::vector<Influences> sets;
    for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
        const std::vector<Skin::Weight>& weights = by_point[part.points[vertex]];
        for (std::size_t i = 0; i < weights.size(); ++i) {
            if (i / 4 == sets.size()) {
                budget.reserve(vertices, 2 * sizeof(vec4));
                sets.push_back({std::vector(vertices, glm::uvec4{0}), std::vector(vertices, vec4{0})});
            }
            sets[i / 4].joints[vertex][static_cast<int>(i % 4)] = weights[i].joint;
            sets[i / 4].weights[vertex][static_cast<int>(i % 4)] = weights[i].weight;
        }
    }
    return sets;
}

/// Finds the normals that a part's faces give it, wherever its vertices lie.
class FaceNormals {
public:
    explicit FaceNormals(const Shape::Part& part) : triangles_(part.geometry->triangles) {
        // Vertices that only a UV seam parts must turn alike.
        std::map<std::tuple<std::uint32_t, float, float, float>, std::uint32_t> firsts;
        for (std::uint32_t i = 0; i < part.geometry->normals.size(); ++i) {
            const vec3& normal = part.geometry->normals[i];
            groups_.push_back(firsts.try_emplace({part.points[i], normal.x, normal.y, normal.z}, i).first->second);
        }
    }

    /// Empty for a part that is shaded flat.
    std::vector<vec3> at(const std::vector<vec3>& positions) const {
        if (groups_.empty()) return {};
        std::vector<vec3> sums(groups_.size(), vec3{0}), normals;
        for (const uvec3& t : triangles_) {
            const vec3 area = glm::cross(positions[t.y] - positions[t.x], positions[t.z] - positions[t.x]);
            for (int c = 0; c < 3; ++c) sums[groups_[t[c]]] += area;
        }
        normals.reserve(groups_.size());
        for (const std::uint32_t group : groups_) {
            const float length = glm::length(sums[group]);
            normals.push_back(std::isnormal(length) ? sums[group] / length : vec3{0});
        }
        return normals;
    }

private:
    const std::vector<uvec3>& triangles_;
    std::vector<std::uint32_t> groups_;
};

void add_targets(Deformable& deformable, const Shape::Part& part, std::size_t point_count,
                 const std::vector<PointOffsets>& targets, Budget& budget) {
    const FaceNormals face_normals{part};
    const std::vector<vec3> at_rest = face_normals.at(part.geometry->positions);
    for (const PointOffsets& offsets : targets) {
        budget.reserve(sizeof(MorphTarget) + point_count + offsets.size() + part.geometry->triangles.size(), 1);
        std::vector<vec3> by_point(point_count, vec3{0});
        for (const auto& [point, offset] : offsets) {
            if (point < point_count && is_finite(offset)) by_point[point] = offset;
        }
        MorphTarget& target = deformable.targets.emplace_back();
        if (std::ranges::all_of(part.points, [&](std::uint32_t point) { return by_point[point] == vec3{0}; })) continue;

        budget.reserve(part.points.size(), 2 * sizeof(vec3));
        std::vector<vec3> moved = part.geometry->positions;
        for (std::size_t i = 0; i < moved.size(); ++i)
            moved[i] += target.positions.emplace_back(by_point[part.points[i]]);
        target.normals = face_normals.at(moved);
        for (std::size_t i = 0; i < at_rest.size(); ++i) target.normals[i] -= at_rest[i];
    }
}

/// Kavan et al. 2008, "Geometric Skinning with Approximate Dual Quaternion Blending". The scale is blended by itself.
dmat4 blend_dual_quaternions(const std::vector<Skin::Weight>& weights, const std::vector<NodePose>& joints) {
    glm::dquat real{0, 0, 0, 0}, dual = real;
    dvec3 scale{0};
    double total = 0;
    for (const Skin::Weight& given : weights) {
        const NodePose& joint = joints[given.joint];
        const double weight = given.weight;
        const bool is_opposite = glm::dot(joint.rotation, joints[weights[0].joint].rotation) < 0;
        const glm::dquat turn = rotation_of(joint) * (is_opposite ? -weight : weight);
        real += turn;
        dual += glm::dquat{0, joint.translation} * turn;
        scale += joint.scale * weight;
        total += weight;
    }
    const glm::dquat shift = dual * glm::inverse(real);
    return make_pose({shift.x, shift.y, shift.z}, real, scale / total).matrix();
}

} // namespace

Deformer make_deformer(const Shape& shape, const Deformation& deformation, Budget& budget) {
    Deformer deformer{.weights = deformation.weights.at({}), .joints = deformation.skin.joints};
    for (Joint& joint : deformer.joints) joint.inverse_bind *= shape.to_file;
    budget.reserve(shape.point_count, sizeof(WeightsByPoint::value_type));
    const WeightsByPoint by_point = sort_weights(deformation.skin, shape.point_count);
    for (const Shape::Part& part : shape.parts) {
        if (part.geometry->triangles.empty()) continue;
        // Posing copies it.
        budget.reserve(part.points.size() + part.geometry->triangles.size(), sizeof(ShapeBuilder::Corner));
        Deformable deformable{part.geometry, {}, make_influences(part, by_point, budget)};
        if (!deformation.targets.empty()) add_targets(deformable, part, shape.point_count, deformation.targets, budget);
        deformer.parts.push_back(std::make_shared<const Deformable>(std::move(deformable)));
    }
    return deformer;
}

Skin freeze_dual_quaternions(const Skin& skin, const std::vector<dmat4>& world, Budget& budget) {
    const std::uint32_t anchor = skin.joints.at(0).node;
    if (!std::isnormal(glm::determinant(world[anchor]))) return skin;
    const dmat4 to_anchor = glm::inverse(world[anchor]);
    std::vector<dmat4> matrices;
    std::vector<NodePose> poses;
    for (const Joint& joint : skin.joints)
        poses.push_back(decompose(matrices.emplace_back(world[joint.node] * joint.inverse_bind)));

    budget.reserve(skin.dual_shares.size(), sizeof(Joint));
    Skin frozen;
    for (const std::vector<Skin::Weight>& weights : sort_weights(skin, skin.dual_shares.size())) {
        if (weights.empty()) continue;
        dmat4 linear{0};
        for (const Skin::Weight& weight : weights) linear += matrices[weight.joint] * double{weight.weight};
        const std::uint32_t point = weights[0].point;
        const double share = skin.dual_shares[point];
        const dmat4 blend = linear * ((1 - share) / linear[3][3]) + blend_dual_quaternions(weights, poses) * share;
        frozen.weights.push_back({point, static_cast<std::uint32_t>(frozen.joints.size()), 1});
        frozen.joints.push_back({anchor, to_anchor * blend});
    }
    return frozen;
}

} // namespace angara::engine::interchange
