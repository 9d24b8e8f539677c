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

/// From the bind pose to the space of the mesh's node, whose transform is thereby undone.
std::vector<dmat4> joint_matrices(const std::vector<Joint>& joints, std::uint32_t node,
                                  const std::vector<dmat4>& world) {
    const dmat4 to_node = std::isnormal(glm::determinant(world.at(node))) ? glm::inverse(world[node]) : dmat4{1};
    std::vector<dmat4> matrices;
    matrices.reserve(joints.size());
    for (const Joint& joint : joints) matrices.push_back(to_node * world.at(joint.node) * joint.inverse_bind);
    return matrices;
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
            channel.target += channel.what == Animated::input ? offsets.materials : offsets.nodes;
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
    const std::vector<dmat4> joints = joint_matrices(deformer.joints, node, world);
    for (std::size_t p = 0; p < deformer.parts.size(); ++p) {
        const Deformable& part = *deformer.parts[p];
        const bool is_skinned = !joints.empty() && !part.influences.empty();
        if (!is_skinned && part.targets.empty()) continue;
        Geometry geometry = *part.rest;
        for (std::size_t t = 0; t < std::min(part.targets.size(), weights.size()); ++t) {
            if (weights[t] != 0) morph(geometry, part.targets[t], static_cast<float>(weights[t]));
        }
        if (is_skinned) skin(geometry, part.influences, joints);
        normalize_directions(geometry.normals, part.rest->normals);
        normalize_directions(geometry.tangents, part.rest->tangents);
        mesh.parts.at(p).geometry = std::make_shared<const Geometry>(std::move(geometry));
    }
}

} // namespace angara::engine
