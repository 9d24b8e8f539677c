#include "controller/view.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <set>

#include <glm/matrix.hpp>

#include "angara/fields.h"
#include "controller/boxes.h"
#include "scene/lens.h"
#include "scene/motion.h"

namespace angara::engine {
namespace {

static_assert(static_cast<unsigned>(Projection::perspective) == PROJECTION_PERSPECTIVE &&
              static_cast<unsigned>(Projection::orthographic) == PROJECTION_ORTHOGRAPHIC &&
              static_cast<unsigned>(Projection::equirectangular) == PROJECTION_EQUIRECTANGULAR &&
              static_cast<unsigned>(Projection::fisheye_equidistant) == PROJECTION_EQUIDISTANT &&
              static_cast<unsigned>(Projection::fisheye_equisolid) == PROJECTION_EQUISOLID);
static_assert(static_cast<unsigned>(SensorFit::automatic) == FIT_LONGER_SIDE &&
              static_cast<unsigned>(SensorFit::horizontal) == FIT_WIDTH &&
              static_cast<unsigned>(SensorFit::vertical) == FIT_HEIGHT);

/// The solid angle of the triangles' backs less that of their fronts, over the whole sphere's: 1 inside a closed mesh
/// and 0 outside. Van Oosterom and Strackee 1983, "The Solid Angle of a Plane Triangle".
double winding_number(const Geometry& geometry, const dvec3& point) {
    double angle = 0;
    for (const uvec3& corners : geometry.triangles) {
        const auto towards = [&](int k) { return glm::normalize(dvec3{geometry.positions[corners[k]]} - point); };
        const dvec3 a = towards(0), b = towards(1), c = towards(2);
        const double half =
            std::atan2(glm::dot(a, glm::cross(b, c)), 1 + glm::dot(a, b) + glm::dot(b, c) + glm::dot(c, a));
        if (std::isfinite(half)) angle += 2 * half;
    }
    return angle / (4 * std::numbers::pi);
}

/// Above this winding number, a point is inside.
constexpr double enclosed = 0.75;

double volume_of(const Bounds& box) {
    const dvec3 size{box.size()};
    return size.x * size.y * size.z;
}

/// The parts of one mesh that have one solid material.
struct SolidParts {
    std::vector<std::uint32_t> parts;
    Bounds bounds;
};

std::map<std::uint32_t, SolidParts> solids_of(const Scene& scene, const Mesh& mesh,
                                              const CompiledMaterials& materials) {
    std::map<std::uint32_t, SolidParts> solids;
    for (std::uint32_t p = 0; p < mesh.parts.size(); ++p) {
        const std::uint32_t solid = materials.materials[material_index(scene, mesh.parts[p])].solid;
        if (solid == NO_SOLID) continue;
        SolidParts& found = solids[solid];
        found.parts.push_back(p);
        for (const vec3& position : mesh.parts[p].geometry->positions) found.bounds.grow(position);
    }
    return solids;
}

bool has_solids(const CompiledMaterials& materials) {
    return std::ranges::any_of(materials.materials, [](const CompiledMaterial& m) { return m.solid != NO_SOLID; });
}

bool is_seen(const Placement& object) { return (object.hidden_from & RAY_CAMERA) == 0; }

/// As a SolidStack. The largest counts as entered first.
std::uint64_t solids_around(const Scene& scene, const Placements& placed, const CompiledMaterials& materials) {
    const auto eye_in = [&](std::uint32_t object) {
        return dvec3{glm::inverse(placed.objects[object].transform) * placed.view[3]};
    };
    const auto winding = [&](const ObjectPart& part) {
        if (!is_seen(placed.objects[part.object])) return 0.0;
        return winding_number(*mesh_part(scene, placed.objects, part).geometry, eye_in(part.object));
    };
    const auto holds = [](const Bounds& box, const vec3& point) { return overlap(box, {point, point}); };

    std::vector<std::pair<double, std::uint32_t>> around;
    std::set<ObjectPart> counted;
    for (const Shell& shell : materials.shells) {
        if (!holds(shell.bounds, vec3{placed.view[3]})) continue;
        counted.insert(shell.parts.begin(), shell.parts.end());
        double sum = 0;
        for (const ObjectPart& part : shell.parts) sum += winding(part);
        if (sum > enclosed) around.emplace_back(-volume_of(shell.bounds), materials.materials[shell.material].solid);
    }

    std::vector<std::map<std::uint32_t, SolidParts>> solids;
    solids.reserve(scene.meshes.size());
    for (const Mesh& mesh : scene.meshes) solids.push_back(solids_of(scene, mesh, materials));
    for (std::uint32_t o = 0; o < placed.objects.size(); ++o) {
        const Placement& object = placed.objects[o];
        for (const auto& [solid, found] : solids[object.item]) {
            if (!holds(found.bounds, vec3{eye_in(o)})) continue;
            double sum = 0;
            for (const std::uint32_t part : found.parts) sum += counted.contains({o, part}) ? 0 : winding({o, part});
            if (sum > enclosed)
                around.emplace_back(-std::abs(glm::determinant(object.transform)) * volume_of(found.bounds), solid);
        }
    }
    std::sort(around.begin(), around.end());
    std::uint64_t stack = 0;
    for (const auto& entry : around) stack = stack << 16 | entry.second;
    return stack;
}

/// Whether any of a box lies between the camera and its near plane, which is taken to have no end.
bool is_clipped(const Bounds& box, const gpu::CameraRecord& camera) {
    const vec3 eye = xyz(camera.position), forward = xyz(camera.forward);
    if (IS_PANORAMA(&camera)) return glm::distance(eye, glm::clamp(eye, box.low, box.high)) <= camera.near_clip;
    const float depth = glm::dot(box.centre() - eye, forward), reach = glm::dot(box.size(), glm::abs(forward)) / 2;
    return depth + reach >= 0 && depth - reach <= camera.near_clip;
}

/// As `CameraRecord::clips_solids`.
bool clips_solids(const Scene& scene, const Placements& placed, const CompiledMaterials& materials,
                  const KnownGeometry& known, const gpu::CameraRecord& camera) {
    if (camera.near_clip == 0) return false;
    // Nothing tells where things are while the shutter is open.
    if (scene.motion) return true;
    const auto is_cut = [&](const Bounds& box) { return !box.empty() && is_clipped(box, camera); };
    return std::ranges::any_of(materials.shells, is_cut, &Shell::bounds) ||
           std::ranges::any_of(placed.objects, [&](const Placement& object) {
               return std::ranges::any_of(scene.meshes[object.item].parts, [&](const MeshPart& part) {
                   return materials.materials[material_index(scene, part)].solid != NO_SOLID && is_seen(object) &&
                          is_cut(transformed(known.bounds(part), object.transform));
               });
           });
}

gpu::float4 panorama_span(const Camera& camera) {
    if (camera.projection != Projection::equirectangular) return {to_radians(camera.fisheye_fov) / 2, 0, 0, 0};
    const Vec2 across = camera.longitudes, up = camera.latitudes;
    return {0.5f + across.x / 360, (across.y - across.x) / 360, 0.25f - up.y / 360, (up.y - up.x) / 360};
}

gpu::CameraRecord make_record(const Node& node, const Camera& camera, const dmat4& transform) {
    const dvec3 forward = -glm::normalize(dvec3{transform[2]});
    const dvec3 right = glm::normalize(glm::cross(forward, dvec3{transform[1]}));
    if (!std::isfinite(right.x))
        fail(ErrorKind::input, "camera \"{}\" has no direction: its node's scale is zero", node.name);

    const ViewSpan span = view_span(camera);
    return {pack(vec3{transform[3]}),
            pack(right),
            pack(glm::cross(right, forward)),
            pack(forward),
            {camera.shift.x, camera.shift.y},
            static_cast<std::uint32_t>(camera.projection),
            span.length,
            lens_radius(camera),
            camera.focus_distance,
            {},
            static_cast<std::uint32_t>(span.side),
            camera.near_clip,
            camera.far_clip.value_or(HUGE_VALF),
            0,
            panorama_span(camera),
            {static_cast<float>(camera.aperture_blades),
             static_cast<float>(std::fmod(camera.aperture_rotation, 360) / 360), 1 / camera.aperture_ratio, 0}};
}

bool same_lens(const Camera& a, const Camera& b) { return equal_fields(camera_fields, a, b); }

} // namespace

gpu::CameraRecord camera_record(const Scene& scene, const dmat4& transform) {
    const Node& node = scene.nodes.at(scene.view.value());
    return make_record(node, scene.cameras.at(node.camera.value()), transform);
}

std::vector<gpu::CameraRecord> camera_keys(const Scene& scene, const Placements& placed) {
    if (!scene.motion || scene.motion->lenses.empty()) return {};
    const std::vector<Camera>& lenses = scene.motion->lenses;
    const Keys& keys = scene.motion->keys.at(scene.view.value());
    if (keys.empty() && std::ranges::adjacent_find(lenses, std::not_fn(same_lens)) == lenses.end()) return {};

    std::vector<gpu::CameraRecord> records;
    for (const Camera& lens : lenses) {
        const double time = static_cast<double>(records.size()) / static_cast<double>(lenses.size() - 1);
        records.push_back(
            make_record(scene.nodes[*scene.view], lens, keys.empty() ? placed.view : transform_at(keys, time)));
    }
    return records;
}

gpu::CameraRecord compile_view(const Scene& scene, const Placements& placed, const CompiledMaterials& materials,
                               const KnownGeometry& known) {
    gpu::CameraRecord record = camera_record(scene, placed.view);
    if (!has_solids(materials)) return record;
    record.clips_solids = clips_solids(scene, placed, materials, known, record) ? 1 : 0;
    const std::uint64_t solids = solids_around(scene, placed, materials);
    record.solids[0] = static_cast<std::uint32_t>(solids);
    record.solids[1] = static_cast<std::uint32_t>(solids >> 32);
    return record;
}

} // namespace angara::engine
