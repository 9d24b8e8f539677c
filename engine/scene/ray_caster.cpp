#include "scene/ray_caster.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <new>

#include <embree3/rtcore.h>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace angara::engine {
namespace {

using Tree = std::shared_ptr<RTCSceneTy>;
using Shape = std::unique_ptr<RTCGeometryTy, void (*)(RTCGeometry)>;

/// Embree's calls return null when memory runs out.
template <typename Pointer>
Pointer allocated(Pointer pointer) {
    if (pointer == nullptr) throw std::bad_alloc{};
    return pointer;
}

Tree new_tree(RTCDevice device) {
    Tree tree{allocated(rtcNewScene(device)), rtcReleaseScene};
    rtcSetSceneBuildQuality(tree.get(), RTC_BUILD_QUALITY_LOW);
    rtcSetSceneFlags(tree.get(), RTC_SCENE_FLAG_COMPACT | RTC_SCENE_FLAG_ROBUST);
    return tree;
}

void commit(RTCDevice device, const Tree& tree) {
    rtcCommitScene(tree.get());
    if (rtcGetDeviceError(device) != RTC_ERROR_NONE) throw std::bad_alloc{};
}

void attach(const Tree& tree, const Shape& shape, unsigned id) {
    rtcCommitGeometry(shape.get());
    rtcAttachGeometryByID(tree.get(), shape.get(), id);
}

/// Embree leaves out triangles that are not finite.
Shape triangles_of(RTCDevice device, const Geometry& geometry, const dmat4& transform) {
    Shape shape{allocated(rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE)), rtcReleaseGeometry};
    auto* positions = static_cast<vec3*>(allocated(rtcSetNewGeometryBuffer(
        shape.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(vec3), geometry.positions.size())));
    std::ranges::transform(geometry.positions, positions,
                           [&](const vec3& position) { return transform_point(transform, position); });
    auto* triangles = static_cast<uvec3*>(allocated(rtcSetNewGeometryBuffer(
        shape.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(uvec3), geometry.triangles.size())));
    std::ranges::copy(geometry.triangles, triangles);
    return shape;
}

Shape instance_of(RTCDevice device, const Tree& tree, const dmat4& transform) {
    Shape shape{allocated(rtcNewGeometry(device, RTC_GEOMETRY_TYPE_INSTANCE)), rtcReleaseGeometry};
    rtcSetGeometryInstancedScene(shape.get(), tree.get());
    rtcSetGeometryTransform(shape.get(), 0, RTC_FORMAT_FLOAT4X4_COLUMN_MAJOR, glm::value_ptr(glm::mat4{transform}));
    return shape;
}

/// Whether Embree can take a ray through its inverse. Debian's build aborts on a ray that is not finite.
bool is_invertible(const dmat4& transform) {
    const dmat4 inverse = glm::inverse(transform);
    const auto is_modest = [](const dmat4& matrix) {
        return std::all_of(glm::value_ptr(matrix), glm::value_ptr(matrix) + 16,
                           [](double entry) { return std::abs(entry) < 1e11; });
    };
    const double stretch = glm::length(transform[0]) * glm::length(transform[1]) * glm::length(transform[2]);
    return is_modest(transform) && is_modest(inverse) && std::abs(glm::determinant(transform)) > 1e-4 * stretch;
}

} // namespace

RayCaster::RayCaster(std::span<const PlacedPart> parts, const Bounds& bounds)
    : parts_(parts), centre_(bounds.centre()), size_(glm::distance(dvec3{bounds.low}, dvec3{bounds.high})) {
    // Its trees keep it alive.
    const std::shared_ptr<RTCDeviceTy> owner{allocated(rtcNewDevice(nullptr)), rtcReleaseDevice};
    RTCDevice device = owner.get();
    const dmat4 to_unit = glm::translate(glm::scale(dmat4{1}, dvec3{1 / size_}), -centre_);
    std::map<const Geometry*, std::size_t> uses;
    for (const PlacedPart& part : parts) ++uses[part.geometry];

    tree_ = new_tree(device);
    std::map<const Geometry*, Tree> shared;
    for (unsigned id = 0; id < parts.size(); ++id) {
        const Geometry& geometry = *parts[id].geometry;
        const dmat4 transform = to_unit * parts[id].to_world;
        if (geometry.triangles.empty()) continue;
        if (uses[&geometry] == 1) {
            attach(tree_, triangles_of(device, geometry, transform), id);
        } else if (is_invertible(transform)) {
            Tree& own = shared[&geometry];
            if (!own) {
                own = new_tree(device);
                attach(own, triangles_of(device, geometry, dmat4{1}), 0);
                commit(device, own);
            }
            attach(tree_, instance_of(device, own, transform), id);
        }
    }
    commit(device, tree_);
}

std::optional<SurfacePoint> RayCaster::cast(const dvec3& origin, const dvec3& direction, double reach,
                                            bool (*stops)(const SurfacePoint&)) const {
    constexpr float gap = 1e-5f;
    constexpr int most_layers = 16;
    // A ray from afar begins just before the scene.
    const dvec3 from_centre = (origin - centre_) / size_;
    const double skipped = std::max(-glm::dot(from_centre, direction) - 1, 0.0);
    const vec3 start{from_centre + skipped * direction}, along{direction};
    const auto end = static_cast<float>(std::min(reach / size_ - skipped - gap, 3.0));
    if (!(glm::length(start) < 2 && std::abs(glm::length(along) - 1) < 0.01f)) return {};

    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    float near = gap;
    for (int layer = 0; layer < most_layers && near < end; ++layer) {
        RTCRayHit query{{start.x, start.y, start.z, near, along.x, along.y, along.z, 0, end, ~0U}};
        RTCHit& hit = query.hit;
        hit.geomID = hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
        rtcIntersect1(tree_.get(), &context, &query);
        if (hit.geomID == RTC_INVALID_GEOMETRY_ID) break;
        const unsigned part = hit.instID[0] == RTC_INVALID_GEOMETRY_ID ? hit.geomID : hit.instID[0];
        const SurfacePoint point{&parts_[part], hit.primID, {hit.u, hit.v}};
        if (stops(point)) return point;
        near = query.ray.tfar + gap;
    }
    return {};
}

} // namespace angara::engine
