#include "controller/glass.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <span>

#include "controller/materials.h"
#include "shared/ray_kind.h"

namespace angara::engine {
namespace {

/// Every light sample is tested against all boxes.
constexpr std::size_t most_boxes_of_a_kind = 8;

std::optional<float> constant_value(const Material& material, Input input) {
    const InputSource source = material.source(input);
    return source.texture || source.graph ? std::nullopt : std::optional{source.factor.x};
}

bool transmits_within(const Material& material, float most_alpha) {
    if (material.unlit || has_no_surface(material)) return false;
    const InputSource transmission = material.source(Input::transmission);
    if (!transmission.graph && transmission.factor.x <= 0 && transmission.offset.x <= 0) return false;
    if (constant_value(material, Input::metallic).value_or(0) >= 1) return false;
    // As in add_transmission of kernels/bsdf/layers.cl.
    const float roughness = std::max(constant_value(material, Input::roughness).value_or(0), 0.0f);
    const float ior = constant_value(material, Input::ior).value_or(1);
    const float sheet_blur = material.interior || ior <= 0 ? 1 : std::clamp(2 * ior - 2, 0.0f, 1.0f);
    return roughness * roughness * sheet_blur <= most_alpha;
}

/// Whether it is closed, and most of it lies in flat triangles that are much wider than it is thick.
bool is_pane(const Geometry& geometry, const glm::dmat3& transform) {
    constexpr std::size_t most_triangles = 100'000;
    if (geometry.triangles.size() > most_triangles) return false;
    const auto corners = [&](const uvec3& triangle) {
        const auto at = [&](int i) {
            return transform * dvec3{geometry.positions[triangle[i]] - geometry.positions[0]};
        };
        return std::array{at(0), at(1), at(2)};
    };
    const auto is_flat = [&](const uvec3& triangle) {
        const auto& normals = geometry.normals;
        return normals.empty() || (glm::distance(normals[triangle.x], normals[triangle.y]) < 1e-3f &&
                                   glm::distance(normals[triangle.x], normals[triangle.z]) < 1e-3f);
    };

    double area = 0, volume = 0;
    dvec3 opening{0};
    for (const uvec3& triangle : geometry.triangles) {
        const auto [a, b, c] = corners(triangle);
        const dvec3 normal = 0.5 * glm::cross(b - a, c - a);
        area += glm::length(normal);
        volume += glm::dot(a, normal) / 3;
        opening += normal;
    }
    if (!(glm::length(opening) < 1e-3 * area)) return false;

    const double thickness = 2 * std::abs(volume) / area;
    double face_area = 0;
    for (const uvec3& triangle : geometry.triangles) {
        const auto [a, b, c] = corners(triangle);
        const double doubled = glm::length(glm::cross(b - a, c - a));
        const double longest = std::max({glm::distance(a, b), glm::distance(b, c), glm::distance(c, a)});
        if (is_flat(triangle) && doubled > 4 * thickness * longest) face_area += doubled / 2;
    }
    return face_area > 0.8 * area;
}

/// Instances with about the same proportions share an answer.
class PaneFinder {
public:
    bool operator()(const Geometry& geometry, const glm::dmat3& transform) {
        const auto stretch = [&](int axis) {
            return std::lround(std::log2(glm::length(transform[axis]) / glm::length(transform[0])));
        };
        const auto [entry, is_new] = known_.try_emplace({&geometry, stretch(1), stretch(2)});
        if (is_new) entry->second = is_pane(geometry, transform);
        return entry->second;
    }

private:
    std::map<std::tuple<const Geometry*, long, long>, bool> known_;
};

/// For as long as the shutter is open, and with room for rounding.
Bounds placed_bounds(const Bounds& local, const Placement& object) {
    Bounds bounds;
    for (int corner = 0; corner < 8; ++corner) {
        const vec3 point = glm::mix(local.low, local.high, glm::bvec3{corner & 1, corner & 2, corner & 4});
        bounds.grow(transform_point(object.transform, point));
        for (const dmat4& key : object.keys) bounds.grow(transform_point(key, point));
    }
    const float room = 1e-4f * max_component(bounds.size()) + 1e-5f * max_component(glm::max(-bounds.low, bounds.high));
    return {bounds.low - room, bounds.high + room};
}

/// Splits the largest group in the middle until there are enough.
std::vector<Bounds> group_boxes(std::span<Bounds> objects) {
    struct Group {
        std::span<Bounds> members;
        Bounds whole, centres;

        explicit Group(std::span<Bounds> objects) : members(objects) {
            for (const Bounds& member : members) {
                whole.grow(member);
                centres.grow(member.centre());
            }
        }
        float spread() const { return max_component(centres.size()); }
    };
    if (objects.empty()) return {};
    std::vector groups{Group{objects}};
    while (groups.size() < most_boxes_of_a_kind) {
        Group& widest = *std::ranges::max_element(groups, {}, &Group::spread);
        const vec3 size = widest.centres.size();
        const int axis = size.x == widest.spread() ? 0 : (size.y == widest.spread() ? 1 : 2);
        const float middle = widest.centres.centre()[axis];
        const std::span<Bounds> members = widest.members;
        const auto split = std::partition(members.begin(), members.end(),
                                          [&](const Bounds& member) { return member.centre()[axis] < middle; });
        if (split == members.begin() || split == members.end()) break;
        widest = Group{{members.begin(), split}};
        groups.emplace_back(std::span{split, members.end()});
    }
    std::vector<Bounds> boxes(groups.size());
    std::ranges::transform(groups, boxes.begin(), &Group::whole);
    return boxes;
}

bool any_in_beam(std::span<const gpu::GlassBox> boxes, const vec3& apex, const vec3& axis, float angle, float reach) {
    return std::ranges::any_of(boxes, [&](const gpu::GlassBox& box) {
        const Bounds bounds{xyz(box.low), xyz(box.high)};
        const float radius = glm::length(bounds.size()) / 2 + reach, distance = glm::distance(bounds.centre(), apex);
        if (distance <= radius) return true;
        const float cosine = std::clamp(glm::dot(bounds.centre() - apex, axis) / distance, -1.0f, 1.0f);
        return std::acos(cosine) < angle + std::asin(radius / distance);
    });
}

} // namespace

bool passes_light_samples(const Material& material) {
    // As in is_barely_rough of kernels/integrator/surface_vertex.cl, and a little for rounding.
    constexpr float barely_rough_alpha = 0.01001f;
    return transmits_within(material, barely_rough_alpha) && !reads_ray_kind(material);
}

bool CompiledGlass::has_solid_in_cone(const vec3& apex, const vec3& axis, float angle) const {
    return any_in_beam(std::span{boxes}.first(solids), apex, axis, angle, 0);
}

bool CompiledGlass::has_lens_in_beam(const vec3& apex, const vec3& axis, float angle, float reach) const {
    return any_in_beam(std::span{boxes}.first(lenses), apex, axis, angle, reach);
}

CompiledGlass compile_glass(const Scene& scene, const std::vector<Placement>& objects, const KnownGeometry& known) {
    std::vector<bool> transmits(scene.materials.size() + 1);
    for (std::uint32_t i = 0; i < transmits.size(); ++i)
        transmits[i] = material_at(scene, i).tint || transmits_within(material_at(scene, i), SEE_THROUGH_ALPHA);

    CompiledGlass glass;
    PaneFinder finds_pane;
    std::array<std::vector<Bounds>, GLASS_LENS + 1> by_kind;
    for (const Placement& object : objects) {
        for (const MeshPart& part : scene.meshes[object.item].parts) {
            if (!transmits[material_index(scene, part)] || collapses(object.transform)) continue;
            glass.shows_background = true;
            const Material& material = material_at(scene, material_index(scene, part));
            const Bounds local = known.bounds({"", {part}});
            const bool passes = passes_light_samples(material);
            if (!(passes || material.tint) || local.empty()) continue;
            glass.has_graphs |= material.tint || std::ranges::any_of(material.inputs, [](const auto& input) {
                                    return input.second.graph != nullptr;
                                });
            // Light samples go straight through a solid that shadow rays do not see.
            const bool bends = material.interior && passes && (object.hidden_from & RAY_SHADOW) == 0;
            std::uint32_t kind = bends ? GLASS_LENS : GLASS_SHEET;
            if (bends && !material.inputs.contains(Input::normal) &&
                finds_pane(*part.geometry, glm::dmat3{object.transform}))
                kind = GLASS_PANE;
            by_kind.at(kind).push_back(placed_bounds(local, object));
            // Every light is sampled through its transparent part, also those for which solids are not searched.
            if (bends && material.tint) by_kind.at(GLASS_SHEET).push_back(by_kind.at(kind).back());
        }
    }
    for (const std::uint32_t kind : {GLASS_LENS, GLASS_PANE, GLASS_SHEET}) {
        for (const Bounds& box : group_boxes(by_kind.at(kind)))
            glass.boxes.push_back({pack(box.low, std::bit_cast<float>(kind)), pack(box.high)});
        if (kind == GLASS_LENS) glass.lenses = static_cast<std::uint32_t>(glass.boxes.size());
        if (kind == GLASS_PANE) glass.solids = static_cast<std::uint32_t>(glass.boxes.size());
    }
    return glass;
}

} // namespace angara::engine
