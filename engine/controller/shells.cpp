#include "controller/shells.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "controller/boxes.h"
#include "controller/materials.h"

namespace angara::engine {
namespace {

/// Vertices of two parts count as one where they fall into the same cell, whose size is this share of the coordinates.
constexpr float cell_share = 0x1p-17f;
/// A shell is closed if at most this share of its parts' open edges finds no partner. Rounding parts a few.
constexpr double most_unmatched = 0.25;
/// The length of a shell's summed area vectors over its area. It is 0 where closed, and 1 for a flat pane.
constexpr double most_openness = 0.5;

/// A part at its place in the space that is being searched.
struct Piece {
    ObjectPart which;
    const MeshPart* part = nullptr;
    const dmat4* transform = nullptr;
    Bounds bounds;
};

struct Cluster {
    /// Into the pieces, in rising order.
    std::vector<std::uint32_t> members;
    bool is_closed = false;
};

/// The cells of an edge's two ends.
using EdgeKey = std::array<std::int32_t, 6>;

EdgeKey reversed(const EdgeKey& key) { return {key[3], key[4], key[5], key[0], key[1], key[2]}; }

class ShellSearch {
public:
    ShellSearch(const Scene& scene, WhileAlive<Rim>& rims) : scene_(scene), rims_(rims) {}

    bool is_open_solid(const MeshPart& part) { return material(part).interior && !rim(part).edges.empty(); }

    /// With `only_closed`, leaves out those that further parts might complete.
    std::vector<Shell> shells_among(const std::vector<Piece>& pieces, bool only_closed) {
        std::vector<Bounds> boxes(pieces.size());
        std::ranges::transform(pieces, boxes.begin(), &Piece::bounds);
        const Bvh bvh = build_box_bvh(boxes);
        std::vector<bool> taken(pieces.size());
        std::vector<Shell> shells;
        for (std::uint32_t seed = 0; seed < pieces.size(); ++seed) {
            if (taken[seed] || pieces[seed].bounds.empty() || !is_open_solid(*pieces[seed].part)) continue;
            Cluster cluster{joined_with(seed, pieces, bvh, taken)};
            if (cluster.members.size() < 2 || !match_edges(pieces, cluster)) continue;
            if (only_closed && !cluster.is_closed) continue;
            if (std::optional<Shell> shell = make_shell(pieces, cluster)) shells.push_back(std::move(*shell));
        }
        return shells;
    }

private:
    const Material& material(const MeshPart& part) const { return material_at(scene_, material_index(scene_, part)); }

    const Rim& rim(const MeshPart& part) {
        const Rim* known = rims_.find(part.geometry.get());
        return known != nullptr ? *known : rims_.add(part.geometry, find_rim(*part.geometry));
    }

    Bounds rim_bounds(const Piece& piece) {
        const Bounds box = transformed(rim(*piece.part).bounds, *piece.transform);
        return box.empty() ? box : padded(box, cell_share * magnitude(box));
    }

    /// Adds the piece's open edges that lie in `within`, which sets the size of the cells.
    void add_edges(const Piece& piece, const Bounds& within, std::vector<EdgeKey>& keys) {
        const double cell = cell_share * magnitude(within);
        if (!(cell > 0 && std::isfinite(cell))) return;
        const bool mirrored = mirrors(*piece.transform);
        for (const auto& ends : rim(*piece.part).edges) {
            const vec3 from = transform_point(*piece.transform, ends[0]);
            const vec3 to = transform_point(*piece.transform, ends[1]);
            if (!overlap(within, {from, from}) || !overlap(within, {to, to})) continue;
            // The offset keeps round numbers off the cells' borders.
            const glm::ivec3 a{glm::floor(dvec3{from} / cell + 0.382)}, b{glm::floor(dvec3{to} / cell + 0.382)};
            const EdgeKey key{a.x, a.y, a.z, b.x, b.y, b.z};
            if (a != b) keys.push_back(mirrored ? reversed(key) : key);
        }
    }

    bool share_an_edge(const Piece& a, const Piece& b) {
        const Bounds first = rim_bounds(a), second = rim_bounds(b);
        if (!overlap(first, second)) return false;
        const Bounds common{glm::max(first.low, second.low), glm::min(first.high, second.high)};
        std::vector<EdgeKey> of_a, of_b;
        add_edges(a, common, of_a);
        if (!of_a.empty()) add_edges(b, common, of_b);
        std::ranges::sort(of_a);
        return std::ranges::any_of(of_b,
                                   [&](const EdgeKey& key) { return std::ranges::binary_search(of_a, reversed(key)); });
    }

    /// The seed, and every piece that shared edges lead to.
    std::vector<std::uint32_t> joined_with(std::uint32_t seed, const std::vector<Piece>& pieces, const Bvh& bvh,
                                           std::vector<bool>& taken) {
        std::vector<std::uint32_t> members{seed};
        taken[seed] = true;
        for (std::size_t next = 0; next < members.size(); ++next) {
            const Piece& piece = pieces[members[next]];
            const Bounds box = rim_bounds(piece);
            any_item(bvh, box, [&](std::uint32_t other) {
                if (!taken[other] && share_an_edge(piece, pieces[other])) {
                    taken[other] = true;
                    members.push_back(other);
                }
                return false;
            });
        }
        std::ranges::sort(members);
        return members;
    }

    /// Finds whether the cluster is closed. Returns false where three transparent parts meet in an edge: those are the
    /// interfaces between several solids.
    bool match_edges(const std::vector<Piece>& pieces, Cluster& cluster) {
        Bounds all;
        for (const std::uint32_t i : cluster.members) all.grow(rim_bounds(pieces[i]));
        std::vector<EdgeKey> edges, transparent;
        for (const std::uint32_t i : cluster.members) {
            add_edges(pieces[i], all, edges);
            if (transmits(material(*pieces[i].part))) add_edges(pieces[i], all, transparent);
        }
        std::ranges::sort(edges);
        std::ranges::sort(transparent);
        for (std::size_t i = 1; i < transparent.size(); ++i) {
            if (transparent[i] == transparent[i - 1] &&
                std::ranges::binary_search(transparent, reversed(transparent[i])))
                return false;
        }
        const auto unmatched = std::ranges::count_if(
            edges, [&](const EdgeKey& key) { return !std::ranges::binary_search(edges, reversed(key)); });
        cluster.is_closed = static_cast<double>(unmatched) <= most_unmatched * static_cast<double>(edges.size());
        return true;
    }

    std::optional<Shell> make_shell(const std::vector<Piece>& pieces, const Cluster& cluster) {
        Shell shell;
        dvec3 area_vector{0};
        double area = 0, most = -1;
        std::map<std::uint32_t, double> solid_areas;
        for (const std::uint32_t i : cluster.members) {
            const Piece& piece = pieces[i];
            const Material& paint = material(*piece.part);
            // A thin window stays thin where a wall merely joins it to some solid pane.
            if (!cluster.is_closed && !paint.interior && transmits(paint)) continue;
            shell.parts.push_back(piece.which);
            shell.bounds.grow(piece.bounds);

            const glm::dmat3 axes{*piece.transform};
            const glm::dmat3 for_areas{glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]),
                                       glm::cross(axes[0], axes[1])};
            const Rim& edge = rim(*piece.part);
            area_vector += for_areas * edge.area_vector * (mirrors(*piece.transform) ? -1.0 : 1.0);
            double own = 0;
            for (int axis = 0; axis < 3; ++axis) own += edge.projected_areas[axis] * glm::length(for_areas[axis]);
            area += own;
            if (!paint.interior) continue;
            const std::uint32_t index = material_index(scene_, *piece.part);
            if ((solid_areas[index] += own) > most) most = solid_areas[shell.material = index];
        }
        if (shell.parts.size() < 2 || !(glm::length(area_vector) < most_openness * area)) return {};
        return shell;
    }

    const Scene& scene_;
    WhileAlive<Rim>& rims_;
};

/// The closed shells within one mesh, in its own space.
std::vector<Shell> shells_in(const Mesh& mesh, const KnownGeometry& known, ShellSearch& search) {
    if (mesh.parts.size() < 2) return {};
    if (std::ranges::none_of(mesh.parts, [&](const MeshPart& part) { return search.is_open_solid(part); })) return {};
    const dmat4 identity{1};
    std::vector<Piece> pieces;
    for (std::uint32_t p = 0; p < mesh.parts.size(); ++p)
        pieces.push_back({{0, p}, &mesh.parts[p], &identity, known.bounds(mesh.parts[p])});
    return search.shells_among(pieces, true);
}

} // namespace

std::vector<Shell> ShellFinder::find(const Scene& scene, const std::vector<Placement>& objects,
                                     const KnownGeometry& known) {
    rims_.sweep();
    ShellSearch search{scene, rims_};

    // Each mesh is searched once, however often it is placed.
    std::vector<std::optional<std::vector<Shell>>> of_mesh(scene.meshes.size());
    std::vector<Shell> shells;
    std::vector<ObjectPart> left;
    bool any_open = false;
    for (std::uint32_t o = 0; o < objects.size(); ++o) {
        const Mesh& mesh = scene.meshes[objects[o].item];
        std::optional<std::vector<Shell>>& own = of_mesh[objects[o].item];
        if (!own) own = shells_in(mesh, known, search);
        std::vector<bool> used(own->empty() ? 0 : mesh.parts.size());
        for (const Shell& found : *own) {
            Shell& shell = shells.emplace_back(found);
            shell.bounds = transformed(shell.bounds, objects[o].transform);
            for (ObjectPart& part : shell.parts) {
                part.object = o;
                used[part.part] = true;
            }
        }
        for (std::uint32_t p = 0; p < mesh.parts.size(); ++p) {
            if (!used.empty() && used[p]) continue;
            left.push_back({o, p});
            any_open = any_open || search.is_open_solid(mesh.parts[p]);
        }
    }
    found_open_solid_ = any_open;
    if (!any_open) return shells;

    // Many exporters write an object for each material.
    std::vector<Piece> pieces;
    pieces.reserve(left.size());
    for (const ObjectPart& which : left) {
        const MeshPart& part = mesh_part(scene, objects, which);
        const dmat4& transform = objects[which.object].transform;
        pieces.push_back({which, &part, &transform, transformed(known.bounds(part), transform)});
    }
    std::ranges::move(search.shells_among(pieces, false), std::back_inserter(shells));
    return shells;
}

} // namespace angara::engine
