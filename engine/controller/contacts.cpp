#include "controller/contacts.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include <tbb/parallel_for.h>

#include "controller/boxes.h"
#include "controller/flush_faces.h"
#include "controller/instances.h"
#include "controller/origin.h"

namespace angara::engine {
namespace {

/// How many triangles are looked at in the further instances of meshes, beyond the first instance of each.
constexpr std::uint64_t repeated_triangles = 1 << 23;
constexpr std::uint64_t fewest_samples = 8;

/// Tells whether triangles enclose a volume and face outwards.
struct Enclosure {
    dvec3 area_vector{0};
    double area = 0, volume = 0;

    void add(const Geometry& geometry, const dvec3& origin) {
        for (const uvec3& corners : geometry.triangles) {
            const auto vertex = [&](int k) { return dvec3{geometry.positions[corners[k]]} - origin; };
            const dvec3 normal = 0.5 * glm::cross(vertex(1) - vertex(0), vertex(2) - vertex(0));
            if (!std::isfinite(normal.x + normal.y + normal.z)) continue;
            area_vector += normal;
            area += glm::length(normal);
            volume += glm::dot(normal, vertex(0)) / 3;
        }
    }

    void add(const Enclosure& other) {
        area_vector += other.area_vector;
        area += other.area;
        volume += other.volume;
    }

    bool is_body() const { return glm::length(area_vector) < 1e-4 * area && volume > 1e-5 * area * std::sqrt(area); }
};

/// For each part, whether it is a closed body, alone or with the rest of its mesh.
std::vector<bool> bodies_of(const Mesh& mesh, const KnownGeometry& known) {
    std::vector<Enclosure> parts(mesh.parts.size());
    Enclosure whole;
    const dvec3 centre{known.bounds(mesh).centre()};
    for (std::size_t p = 0; p < parts.size(); ++p) {
        parts[p].add(*mesh.parts[p].geometry, centre);
        whole.add(parts[p]);
    }
    std::vector<bool> bodies(parts.size());
    for (std::size_t p = 0; p < parts.size(); ++p) bodies[p] = whole.is_body() || parts[p].is_body();
    return bodies;
}

/// As two triangles of the same quadrilateral do.
bool share_two_corners(const Face& a, const Face& b) {
    const auto is_shared = [&](const dvec3& corner) {
        return std::ranges::any_of(
            b.corners, [&](const dvec3& other) { return glm::distance(corner, other) <= 2 * flush_tolerance(a, b); });
    };
    return std::ranges::count_if(a.corners, is_shared) >= 2;
}

class ContactSearch {
public:
    ContactSearch(const Scene& scene, const std::vector<Placement>& objects, const KnownGeometry& known)
        : scene_(scene), objects_(objects), grouping_(group_objects(scene, objects)),
          meshes_(compile_meshes(grouping_.groups, {})), faces_(scene, objects, grouping_.group_of, meshes_) {
        bodies_.reserve(scene.meshes.size());
        for (const Mesh& mesh : scene.meshes) bodies_.push_back(bodies_of(mesh, known));
    }

    bool finds_any() const {
        std::vector<bool> seen(scene_.meshes.size());
        std::vector<ObjectPart> firsts, repeats;
        std::uint64_t repeated_solids = 0;
        for (std::uint32_t o = 0; o < objects_.size(); ++o) {
            const std::uint32_t mesh = objects_[o].item;
            for (std::uint32_t p = 0; p < scene_.meshes[mesh].parts.size(); ++p) {
                // Glass may touch with a single triangle, so none of it can be left out.
                const bool is_glass = is_see_through({o, p});
                if (seen[mesh] && is_glass) repeated_solids += triangle_count({o, p});
                (seen[mesh] && !is_glass ? repeats : firsts).push_back({o, p});
            }
            seen[mesh] = true;
        }
        const std::uint64_t samples = std::max(fewest_samples, repeated_triangles / (repeats.size() + 1));
        return repeated_solids > repeated_triangles || any_contact(firsts, UINT64_MAX) || any_contact(repeats, samples);
    }

private:
    const Material& material(const ObjectPart& part) const {
        return material_at(scene_, material_index(scene_, mesh_part(scene_, objects_, part)));
    }

    std::uint64_t triangle_count(const ObjectPart& part) const {
        return mesh_part(scene_, objects_, part).geometry->triangles.size();
    }

    bool is_see_through(const ObjectPart& part) const {
        const Material& paint = material(part);
        return paint.interior ? !has_no_surface(paint) : is_passable(paint);
    }

    bool is_body(const Face& face) const { return bodies_[objects_[face.owner.object].item][face.owner.part]; }

    bool is_contact(const Face& face, bool see_through) const {
        const Material& paint = material(face.owner);
        if (see_through) return faces_.any_flush(face);
        // Smoke has always given way to what lies flush with it.
        if (paint.interior) return false;
        // Where an opaque body stands on something, nobody sees the contact.
        return faces_.is_covered(face, [&](const Face& other) {
            if (material(other.owner).interior) return false;
            if (paint.alpha_mode == AlphaMode::blend) return true;
            return is_body(face) == is_body(other) ? !is_body(face) : share_two_corners(face, other);
        });
    }

    /// Looks at no more than `most` triangles of each part.
    bool any_contact(const std::vector<ObjectPart>& parts, std::uint64_t most) const {
        std::atomic<bool> found = false;
        tbb::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t p) {
            const std::uint64_t count = triangle_count(parts[p]), samples = std::min(count, most);
            const bool see_through = is_see_through(parts[p]);
            tbb::parallel_for(std::uint64_t{0}, samples, [&](std::uint64_t i) {
                if (!found && is_contact(faces_.face(parts[p], i * count / samples), see_through)) found = true;
            });
        });
        return found;
    }

    const Scene& scene_;
    const std::vector<Placement>& objects_;
    Grouping grouping_;
    CompiledMeshes meshes_;
    FlushFaces faces_;
    std::vector<std::vector<bool>> bodies_;
};

/// A shell whose other parts are opaque changes only whether the camera counts as inside it.
bool changes_picture(const Scene& scene, const Placements& placed, const Shell& shell) {
    const vec3 eye{placed.view[3]};
    return (scene.view && overlap(shell.bounds, {eye, eye})) ||
           std::ranges::any_of(shell.parts, [&](const ObjectPart& part) {
               const std::uint32_t index = material_index(scene, mesh_part(scene, placed.objects, part));
               return index != shell.material && bounds_shell(material_at(scene, index));
           });
}

} // namespace

bool has_contacts(const Scene& given) {
    KnownGeometry known;
    known.admit(given);
    const Scene scene = recentred(given, render_origin(given, known));
    const Placements placed = place_nodes(scene);
    const std::vector<Shell> shells = ShellFinder{}.find(scene, placed.objects, known);
    return std::ranges::any_of(shells, [&](const Shell& shell) { return changes_picture(scene, placed, shell); }) ||
           ContactSearch{scene, placed.objects, known}.finds_any();
}

} // namespace angara::engine
