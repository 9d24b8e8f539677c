#include "scene/rig.h"

#include <algorithm>
#include <cmath>

#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>

namespace angara::engine {
namespace {

template <typename Value, typename Change>
void displace(std::vector<Value>& values, const std::vector<Change>& changes, float weight) {
    for (std::size_t i = 0; i < std::min(values.size(), changes.size()); ++i) {
        for (int c = 0; c < Change::length(); ++c) {
            const float sum = values[i][c] + weight * changes[i][c];
            if (std::isfinite(sum)) values[i][c] = sum;
        }
    }
}

void morph(Geometry& geometry, const MorphTarget& target, float weight) {
    displace(geometry.positions, target.positions, weight);
    displace(geometry.normals, target.normals, weight);
    displace(geometry.tangents, target.tangents, weight);
    displace(geometry.uvs[0], target.uvs[0], weight);
    displace(geometry.uvs[1], target.uvs[1], weight);
    displace(geometry.colors, target.colors, weight);
}

/// Whether floats in this space would lose a mesh that it is to place at its true size.
bool is_collapsed(const dmat4& transform) {
    const glm::dmat3 axes{transform};
    const double longest = std::max({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
    return !(longest > 1e-9 && std::abs(glm::determinant(axes / longest)) > 1e-6);
}

/// From the bind pose to `space`, whose transform is thereby undone.
std::vector<dmat4> joint_matrices(const std::vector<Joint>& joints, const dmat4& space,
                                  const std::vector<dmat4>& world) {
    const dmat4 to_space = std::isnormal(glm::determinant(space)) ? glm::inverse(space) : dmat4{1};
    std::vector<dmat4> matrices;
    matrices.reserve(joints.size());
    for (const Joint& joint : joints) matrices.push_back(to_space * world.at(joint.node) * joint.inverse_bind);
    return matrices;
}

/// Where the skin puts its first vertex, if that is so far out, for the size of the mesh, that floats would lose
/// detail. Otherwise 0.
dvec3 far_origin(const Deformer& deformer, const std::vector<dmat4>& joints) {
    for (const auto& part : deformer.parts) {
        if (part->influences.empty() || part->rest->positions.empty()) continue;
        const Influences& set = part->influences.front();
        const float* weights = &set.weights.front().x;
        const auto strongest = static_cast<int>(std::max_element(weights, weights + 4) - weights);
        if (!(weights[strongest] > 0)) continue;
        const dmat4& matrix = joints.at(set.joints.front()[strongest]);
        const std::vector<vec3>& positions = part->rest->positions;
        double reach = 0;
        for (const vec3& position : positions)
            reach = std::max(reach, glm::length(glm::dmat3{matrix} * dvec3{position - positions.front()}));
        const dvec3 place{matrix * glm::dvec4{positions.front(), 1}};
        const double distance = glm::length(place);
        return reach > 0 && std::isfinite(distance) && distance > 1000 * reach ? place : dvec3{0};
    }
    return dvec3{0};
}

/// Swaps the front and the back.
void turn_over(Geometry& geometry) {
    for (auto& triangle : geometry.triangles) std::swap(triangle[1], triangle[2]);
    for (vec4& tangent : geometry.tangents) tangent.w = -tangent.w;
}

void skin(Geometry& geometry, const std::vector<Influences>& influences, const std::vector<dmat4>& joints) {
    for (std::size_t i = 0; i < geometry.positions.size(); ++i) {
        dmat4 matrix{0};
        double total = 0;
        for (const Influences& set : influences) {
            for (int c = 0; c < 4; ++c) {
                const double weight = set.weights[i][c];
                if (weight == 0) continue;
                matrix += joints.at(set.joints[i][c]) * weight;
                total += weight;
            }
        }
        if (!(total > 0)) continue;
        matrix /= total;
        const glm::dmat3 linear{matrix};
        geometry.positions[i] = transform_point(matrix, geometry.positions[i]);
        if (!geometry.normals.empty()) geometry.normals[i] = dvec3{geometry.normals[i]} * glm::inverse(linear);
        if (!geometry.tangents.empty()) {
            geometry.tangents[i] = {vec3{linear * dvec3{geometry.tangents[i]}}, geometry.tangents[i].w};
        }
    }
}

/// A direction that has collapsed becomes the one at rest, and one that is missing there stays so.
template <typename Vector>
void normalize_directions(std::vector<Vector>& values, const std::vector<Vector>& rest) {
    for (std::size_t i = 0; i < values.size(); ++i) {
        const float length = vec3{rest[i]} != vec3{0} ? glm::length(vec3{values[i]}) : 0;
        for (int c = 0; c < 3; ++c) values[i][c] = std::isnormal(length) ? values[i][c] / length : rest[i][c];
    }
}

void deform_in(const dmat4& space, Mesh& mesh, const Deformer& deformer, const std::vector<double>& weights,
               const std::vector<dmat4>& world) {
    const std::vector<dmat4> joints = joint_matrices(deformer.joints, space, world);
    // A mirroring space swaps front and back, and must not where the joints do not mirror too.
    const bool is_mirrored_alone =
        !joints.empty() && glm::determinant(space) < 0 && glm::determinant(joints.front()) < 0;
    for (std::size_t p = 0; p < deformer.parts.size(); ++p) {
        const Deformable& part = *deformer.parts[p];
        const bool is_skinned = !joints.empty() && !part.influences.empty();
        if (!is_skinned && part.targets.empty()) continue;
        Geometry geometry = *part.rest;
        for (std::size_t t = 0; t < std::min(part.targets.size(), weights.size()); ++t) {
            if (weights[t] != 0) morph(geometry, part.targets[t], static_cast<float>(weights[t]));
        }
        if (is_skinned) skin(geometry, part.influences, joints);
        if (is_skinned && is_mirrored_alone) turn_over(geometry);
        normalize_directions(geometry.normals, part.rest->normals);
        normalize_directions(geometry.tangents, part.rest->tangents);
        mesh.parts.at(p).geometry = std::make_shared<const Geometry>(std::move(geometry));
    }
}

} // namespace

dmat4 NodePose::matrix() const {
    const glm::dquat turn = glm::normalize(glm::dquat{rotation.w, rotation.x, rotation.y, rotation.z});
    return glm::scale(glm::translate(dmat4{1}, translation) * glm::mat4_cast(turn), scale);
}

void append_rig(Scene& scene, const Scene& model, RigOffsets offsets) {
    if (!model.rig) return;
    Rig rig = scene.rig ? *scene.rig : Rig{};
    for (const Animation& animation : model.rig->animations) {
        for (AnimationChannel& channel : rig.animations.emplace_back(animation).channels) {
            channel.target += drives_material(channel.what) ? offsets.materials : offsets.nodes;
        }
    }
    for (const auto& [node, placement] : model.rig->placements) rig.placements[node + offsets.nodes] = placement;
    for (const auto& [node, deformer] : model.rig->deformers) {
        Deformer& copy = rig.deformers[node + offsets.nodes] = deformer;
        for (Joint& joint : copy.joints) joint.node += offsets.nodes;
    }
    scene.rig = std::make_shared<const Rig>(std::move(rig));
}

void deform(Mesh& mesh, std::uint32_t node, const Deformer& deformer, const std::vector<double>& weights,
            const std::vector<dmat4>& world) {
    deform_in(world.at(node), mesh, deformer, weights, world);
}

void deform_node(Scene& scene, std::uint32_t node, Mesh& mesh, const Deformer& deformer,
                 const std::vector<double>& weights, const std::vector<dmat4>& world) {
    SkinSpace space;
    dmat4 to_world = world.at(node);
    if (!deformer.joints.empty()) {
        for (std::optional above = node; is_collapsed(to_world); ++space.levels_up) {
            above = scene.nodes[above.value()].parent;
            to_world = above ? world[*above] : dmat4{1};
        }
        space.transform[3] = {far_origin(deformer, joint_matrices(deformer.joints, to_world, world)), 1};
        to_world *= space.transform;
    }
    scene.nodes[node].skin_space = space;
    deform_in(to_world, mesh, deformer, weights, world);
}

} // namespace angara::engine
