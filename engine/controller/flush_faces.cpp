#include "controller/flush_faces.h"

#include <algorithm>

#include <glm/matrix.hpp>

#include "controller/wide_bvh.h"

namespace angara::engine {
namespace {

/// How many of a part's triangles `is_backed` looks at.
constexpr std::size_t backing_samples = 64;

double longest(const dvec3& v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }

Face make_face(const ObjectPart& owner, const Triangle& stored, const dmat4& transform, float rounding) {
    Face face{owner};
    double magnitude = 0;
    for (std::size_t k = 0; k < 3; ++k) {
        face.corners.at(k) = dvec3{transform * glm::dvec4{stored.at(k), 1}};
        magnitude = std::max(magnitude, longest(face.corners.at(k)));
    }
    if (mirrors(transform)) std::swap(face.corners[1], face.corners[2]);
    const dvec3 to_b = face.corners[1] - face.corners[0], to_c = face.corners[2] - face.corners[0];
    const double size = std::max(longest(to_b), longest(to_c));
    face.normal = glm::normalize(glm::cross(to_b, to_c));
    // Kernels double the coordinates of an instance.
    double across = 0;
    for (const dvec3& corner : face.corners)
        across = std::max(across, glm::dot(glm::abs(face.normal), glm::abs(corner)));
    face.clearance = CLEARANCE_SHARE * (2 * across + size);
    face.modelling_error = std::min(MODELLING_SHARE * 2 * magnitude, MODELLING_SHARE_OF_SIZE * size);
    face.rounding = rounding;
    return face;
}

/// Positive on the inner side of the face's edge `k`.
double inside_edge(const Face& face, std::size_t k, const dvec3& point) {
    const dvec3& from = face.corners.at(k);
    return glm::dot(glm::cross(face.normal, face.corners.at((k + 1) % 3) - from), point - from);
}

bool lies_in_plane(const dvec3& point, const Face& of, const Face& other) {
    return std::abs(glm::dot(other.normal, point - other.corners[0])) <= flush_tolerance(of, other);
}

dvec3 centre_of(const Face& face) { return (face.corners[0] + face.corners[1] + face.corners[2]) / 3.0; }

Bounds reach_of(const Face& face, const Bounds& box) {
    return padded(box, static_cast<float>(flush_tolerance(face, face)) + CLEARANCE_SHARE * magnitude(box));
}

/// Whether its group's triangles are in world space.
bool is_flattened(const Placement& object, std::uint32_t group) {
    return group == 0 || !is_well_conditioned(object.transform);
}

} // namespace

double flush_tolerance(const Face& a, const Face& b) {
    return 1.5 * std::max(a.clearance, b.clearance) + std::min(a.modelling_error, b.modelling_error) + a.rounding +
           b.rounding;
}

bool are_flush(const Face& a, const Face& b) {
    if (!(std::abs(glm::dot(a.normal, b.normal)) >= FLUSH_COSINE)) return false;
    // Sutherland and Hodgman's clipping. `a` shrinks a little first, so that nothing is left of a neighbour.
    std::vector<dvec3> polygon, clipped;
    for (const dvec3& corner : a.corners) polygon.push_back(glm::mix(corner, centre_of(a), 0.01));
    for (std::size_t k = 0; k < 3; ++k) {
        clipped.clear();
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            const dvec3 &from = polygon[i], &to = polygon[(i + 1) % polygon.size()];
            const double here = inside_edge(b, k, from), there = inside_edge(b, k, to);
            if (here > 0) clipped.push_back(from);
            if ((here > 0) != (there > 0)) clipped.push_back(glm::mix(from, to, here / (here - there)));
        }
        std::swap(polygon, clipped);
    }
    dvec3 sum{0};
    for (const dvec3& point : polygon) sum += point;
    return !polygon.empty() && lies_in_plane(sum / static_cast<double>(polygon.size()), a, b);
}

FlushFaces::FlushFaces(const Scene& scene, const std::vector<Placement>& objects,
                       const std::vector<std::uint32_t>& group_of, const CompiledMeshes& meshes)
    : scene_(scene), objects_(objects), group_of_(group_of), meshes_(meshes), first_part_(objects.size()) {
    std::vector<Bounds> boxes(objects.size());
    for (std::uint32_t o = 0; o < objects.size(); ++o) {
        if (group_of[o] == 0) {
            first_part_[o] = static_cast<std::uint32_t>(world_parts_.size());
            for (std::uint32_t p = 0; p < scene.meshes[objects[o].item].parts.size(); ++p)
                world_parts_.push_back({o, p});
        } else if (!collapses(objects[o].transform)) {
            boxes[o] = box_of(o);
        }
    }
    instances_ = build_box_bvh(boxes);
}

Bounds FlushFaces::box_of(std::uint32_t object) const {
    const Bounds& box = meshes_.groups[group_of_[object]].bounds;
    return is_flattened(objects_[object], group_of_[object]) ? box : transformed(box, objects_[object].transform);
}

bool FlushFaces::follow(std::span<const std::uint32_t> moved) {
    // Every search goes through all of them.
    constexpr std::size_t most_moved = 1024;
    for (const std::uint32_t object : moved) moved_[object] = leaf_box(box_of(object));
    // A tree of one leaf does not test that leaf's box, and the list must give the answers of a new tree.
    return moved_.size() <= most_moved && !instances_.nodes.empty();
}

bool FlushFaces::any_instance(const Bounds& box, const std::function<bool(std::uint32_t)>& test) const {
    return any_item(instances_, box, [&](std::uint32_t object) { return !moved_.contains(object) && test(object); }) ||
           std::ranges::any_of(moved_,
                               [&](const auto& entry) { return overlap(box, entry.second) && test(entry.first); });
}

void FlushFaces::add_instances_near(const Bounds& box, std::set<std::uint32_t>& objects) const {
    any_instance(box, [&](std::uint32_t object) {
        objects.insert(object);
        return false;
    });
}

const CompiledGroup::Part& FlushFaces::compiled(const ObjectPart& owner) const {
    return meshes_.groups[group_of_[owner.object]].parts[first_part_[owner.object] + owner.part];
}

Face FlushFaces::face(const ObjectPart& owner, std::size_t triangle) const {
    const Geometry& geometry = *mesh_part(scene_, objects_, owner).geometry;
    const Placement& object = objects_[owner.object];
    // With the same rounding as in the tree, so that a face is recognised there.
    const bool flattened = is_flattened(object, group_of_[owner.object]);
    const uvec3 corners = wound(geometry.triangles[triangle], flattened && mirrors(object.transform));
    Triangle stored;
    for (int k = 0; k < 3; ++k) {
        const vec3& position = geometry.positions[corners[k]];
        stored.at(k) = flattened ? transform_point(object.transform, position) : position;
    }
    return make_face(owner, stored, flattened ? dmat4{1} : object.transform, compiled(owner).rounding);
}

/// Searches the world's group if `object` is NO_INDEX.
bool FlushFaces::any_in_group(std::uint32_t object, const Bounds& box, const Test& test) const {
    const bool in_world = object == NO_INDEX;
    const CompiledGroup& group = meshes_.groups[in_world ? 0 : group_of_[object]];
    const bool flattened = in_world || is_flattened(objects_[object], group_of_[object]);
    const dmat4 transform = flattened ? dmat4{1} : objects_[object].transform;
    const auto node_at = [&](std::uint32_t block) -> const gpu::BvhNode& { return group.at<gpu::BvhNode>(block); };
    const Bounds local = flattened ? box : transformed(box, glm::inverse(transform));
    return any_leaf(group.triangle_root, local, node_at, [&](std::uint32_t leaf) {
        for (const auto* pair = &group.at<gpu::TrianglePair>(leaf - BVH_LEAF);; ++pair) {
            const ObjectPart owner = in_world ? world_parts_[pair->part] : ObjectPart{object, pair->part};
            for (std::uint32_t which = 0; which < triangle_count(*pair); ++which) {
                const Triangle stored = triangle_of(*pair, which);
                const Bounds own = bounds_of(stored);
                if (overlap(padded(own, CLEARANCE_SHARE * magnitude(own)), local) &&
                    test(make_face(owner, stored, transform, group.parts[pair->part].rounding)))
                    return true;
            }
            if ((pair->flags & PAIR_LAST) != 0) return false;
        }
    });
}

bool FlushFaces::any_near(const Bounds& box, const Test& test) const {
    return any_in_group(NO_INDEX, box, test) ||
           any_instance(box, [&](std::uint32_t object) { return any_in_group(object, box, test); });
}

bool FlushFaces::any_flush(const Face& face) const {
    if (!face.has_area()) return false;
    Bounds box;
    for (const dvec3& corner : face.corners) box.grow(vec3{corner});
    return any_near(reach_of(face, box), [&](const Face& other) {
        const bool is_itself = other.owner == face.owner && other.corners == face.corners;
        return !is_itself && are_flush(face, other);
    });
}

bool FlushFaces::is_covered(const Face& face, const Test& test) const {
    const auto is_covered_at = [&](const dvec3& point) {
        return any_near(reach_of(face, {vec3{point}, vec3{point}}), [&](const Face& other) {
            if (!(glm::dot(face.normal, other.normal) <= -FLUSH_COSINE)) return false;
            for (std::size_t k = 0; k < 3; ++k) {
                const double length = glm::distance(other.corners.at(k), other.corners.at((k + 1) % 3));
                if (inside_edge(other, k, point) < -other.clearance * length) return false;
            }
            return lies_in_plane(point, face, other) && test(other);
        });
    };
    const dvec3 centre = centre_of(face);
    return face.has_area() && is_covered_at(centre) && std::ranges::all_of(face.corners, [&](const dvec3& corner) {
               return is_covered_at(glm::mix(corner, centre, 0.1));
           });
}

bool FlushFaces::is_backed(const ObjectPart& owner) {
    // As their surfaces are numbered: the world's objects come first.
    const auto is_before = [&](std::uint32_t a, std::uint32_t b) {
        return std::pair{group_of_[a] != 0, a} < std::pair{group_of_[b] != 0, b};
    };
    const std::pair in_mesh{objects_[owner.object].item, owner.part};
    const auto known = self_backed_.find(in_mesh);
    if (known != self_backed_.end() && is_before(known->second, owner.object)) return true;
    if (known != self_backed_.end() && known->second == owner.object) self_backed_.erase(known);

    const std::size_t count = mesh_part(scene_, objects_, owner).geometry->triangles.size();
    const std::size_t samples = std::min(count, backing_samples);
    bool any = false, by_itself = true;
    for (std::size_t i = 0; i < samples; ++i) {
        const Face sample = face(owner, i * count / samples);
        if (!sample.has_area()) continue;
        any = true;
        const auto is_own = [&](const Face& other) { return other.owner.object == owner.object; };
        // A ray that does not see the other face sees this one's back.
        const auto is_seen_alike = [&](const Face& other) {
            return (objects_[other.owner.object].hidden_from & ~objects_[owner.object].hidden_from) == 0;
        };
        by_itself = by_itself && is_covered(sample, is_own);
        if (!by_itself && !is_covered(sample, is_seen_alike)) return false;
    }
    if (any && by_itself) self_backed_[in_mesh] = owner.object;
    return any;
}

} // namespace angara::engine
