#include "controller/motion_vectors.h"

#include <map>

#include <glm/matrix.hpp>

#include "controller/view.h"
#include "scene/motion.h"

namespace angara::engine {
namespace {

/// The scene in another frame.
class Neighbour {
public:
    Neighbour(const Scene& scene, MotionArena& arena)
        : scene_(scene), transforms_(world_transforms(scene)), arena_(arena) {}

    gpu::CameraRecord camera() const { return camera_record(scene_, transforms_.at(scene_.view.value())); }

    /// Sets the fields of a gpu::SurfaceMotion, for the mesh's part of this number.
    void add(const Placement& object, const PlacedSurface& surface, std::size_t part, std::uint32_t& rows,
             std::uint32_t& vertices) {
        dmat4 transform = transforms_.at(object.node);
        if (object.instance) transform *= scene_.nodes[object.node].instances.at(*object.instance);
        // Not the object's own mesh, which may be a copy for its decals.
        const Mesh& mesh = scene_.meshes.at(scene_.nodes[object.node].mesh.value());
        const Geometry &now = *surface.part->geometry, &then = *mesh.parts.at(part).geometry;
        rows = vertices = NO_INDEX;
        if (&now == &then && transform == object.transform) return;

        if (&now != &then || (surface.flattened && !is_well_conditioned(object.transform))) {
            vertices = add_vertices(now, then, surface.flattened && mirrors(object.transform));
        } else if (surface.flattened) {
            transform *= glm::inverse(object.transform);
        }
        rows = arena_.add_rows(transform);
    }

private:
    std::uint32_t add_vertices(const Geometry& now, const Geometry& then, bool mirrored) {
        const auto [entry, is_new] = vertices_.try_emplace({&now, &then, mirrored});
        if (!is_new) return entry->second;
        std::vector<vec3> vertices;
        vertices.reserve(3 * now.triangles.size());
        for (std::size_t i = 0; i < now.radii.size(); ++i) vertices.push_back(then.positions.at(i) - now.positions[i]);
        for (const uvec3& triangle : now.triangles) {
            const uvec3 corners = wound(triangle, mirrored);
            for (int k = 0; k < 3; ++k) vertices.push_back(then.positions.at(corners[k]));
        }
        return entry->second = arena_.append(vertices);
    }

    const Scene& scene_;
    std::vector<dmat4> transforms_;
    MotionArena& arena_;
    /// Instances share them. It is only searched, since its order follows from addresses.
    std::map<std::tuple<const Geometry*, const Geometry*, bool>, std::uint32_t> vertices_;
};

} // namespace

void add_motion_vectors(const Scene& scene, const Placements& placed, const std::vector<PlacedSurface>& surfaces,
                        MotionArena& arena, gpu::MotionLayout& layout) {
    layout.frame_cameras = NO_INDEX;
    if (!scene.motion || scene.motion->neighbours.empty()) return;
    std::vector cameras{camera_record(scene, placed.view)};
    std::vector<gpu::SurfaceMotion> motions(surfaces.size());
    for (std::size_t which = 0; which < 2; ++which) {
        Neighbour neighbour{scene.motion->neighbours.at(which), arena};
        cameras.push_back(neighbour.camera());
        for (std::size_t s = 0; s < surfaces.size(); ++s) {
            const Placement& object = placed.objects[surfaces[s].object];
            const std::size_t part = surfaces[s].part - scene.meshes[object.item].parts.data();
            neighbour.add(object, surfaces[s], part, motions[s].transforms[which], motions[s].vertices[which]);
        }
    }
    layout.frame_cameras = arena.append(cameras);
    layout.surfaces = arena.append(motions);
}

} // namespace angara::engine
