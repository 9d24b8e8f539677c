#include "refine/subdivide.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include <glm/trigonometric.hpp>
#include <opensubdiv/far/primvarRefiner.h>
#include <opensubdiv/far/topologyDescriptor.h>

#include "base/error.h"

namespace angara::engine {
namespace {

namespace far = OpenSubdiv::Far;
namespace sdc = OpenSubdiv::Sdc;

/// A list of vectors, as OpenSubdiv reads and writes one.
template <typename Vector>
struct Primvars {
    struct Item {
        Vector& value;
        void Clear() { value = Vector{0}; }
        void AddWithWeight(const Item& other, double weight) {
            value += other.value * static_cast<typename Vector::value_type>(weight);
        }
    };

    explicit Primvars(std::vector<Vector>& list) : values(list.data()) {}
    Item operator[](int index) const { return {values[index]}; }

    Vector* values;
};

const far::Index* as_indices(const std::vector<std::uint32_t>& indices) {
    return reinterpret_cast<const far::Index*>(indices.data());
}

/// OpenSubdiv would print its own limits to the standard output.
void check_valences(const PolygonSurface& surface) {
    std::vector<std::size_t> faces(surface.points.size());
    for (const std::uint32_t point : surface.corners) {
        if (++faces[point] > max_valence)
            fail(ErrorKind::input, "more than {} faces meet at a vertex, which is subdivision's limit", max_valence);
    }
    for (std::size_t face = 0; face < surface.face_count(); ++face) {
        if (surface.face(face).size() > max_valence)
            fail(ErrorKind::input, "a face has more than {} corners, which is subdivision's limit", max_valence);
    }
}

/// The points at an edge's ends, the lower first.
using Edge = std::pair<std::uint32_t, std::uint32_t>;
using FaceEdge = std::pair<Edge, std::size_t>;

std::vector<FaceEdge> sorted_edges(const PolygonSurface& surface) {
    std::vector<FaceEdge> edges;
    for (std::size_t face = 0; face < surface.face_count(); ++face) {
        const std::span<const std::uint32_t> points = surface.face(face);
        for (std::size_t k = 0; k < points.size(); ++k)
            edges.emplace_back(std::minmax(points[k], points[(k + 1) % points.size()]), face);
    }
    std::ranges::sort(edges);
    return edges;
}

/// Those that the angle gives, and then the surface's own, which win.
std::vector<Crease> all_creases(const PolygonSurface& surface, std::optional<double> angle) {
    if (surface.creases.empty() && !angle) return {};
    const std::vector<FaceEdge> edges = sorted_edges(surface);
    std::vector<Crease> creases;
    for (std::size_t i = 1; angle && i < edges.size(); ++i) {
        if (edges[i - 1].first != edges[i].first) continue;
        const dvec3 a = face_normal(surface, edges[i - 1].second), b = face_normal(surface, edges[i].second);
        if (glm::degrees(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b))) > *angle)
            creases.push_back({edges[i].first.first, edges[i].first.second});
    }
    for (const Crease& crease : surface.creases) {
        if (!std::ranges::binary_search(edges, Edge{std::minmax(crease.from, crease.to)}, {}, &FaceEdge::first))
            fail(ErrorKind::input, "a crease runs from vertex {} to {}, and no edge does", crease.from, crease.to);
        creases.push_back(crease);
    }
    return creases;
}

far::TopologyRefinerFactory<far::TopologyDescriptor>::Options rules_of(const Subdivision& subdivision) {
    static_assert(static_cast<int>(LinearUvs::all) == sdc::Options::FVAR_LINEAR_ALL);
    constexpr std::array schemes{sdc::SCHEME_CATMARK, sdc::SCHEME_LOOP, sdc::SCHEME_BILINEAR};
    const LinearUvs uvs = subdivision.scheme == SubdivisionScheme::linear ? LinearUvs::all : subdivision.linear_uvs;
    sdc::Options options;
    options.SetVtxBoundaryInterpolation(subdivision.boundary == BoundaryRule::smooth
                                            ? sdc::Options::VTX_BOUNDARY_EDGE_ONLY
                                            : sdc::Options::VTX_BOUNDARY_EDGE_AND_CORNER);
    options.SetFVarLinearInterpolation(static_cast<sdc::Options::FVarLinearInterpolation>(uvs));
    return {schemes.at(static_cast<std::size_t>(subdivision.scheme)), options};
}

std::unique_ptr<far::TopologyRefiner> refine_topology(const PolygonSurface& surface, const Subdivision& subdivision) {
    constexpr float for_ever = 10;
    std::vector<std::uint32_t> sizes(surface.face_count()), crease_ends, sharp_points;
    std::vector<float> crease_sharpness, point_sharpness;
    std::vector<far::TopologyDescriptor::FVarChannel> channels(surface.channels.size());
    for (std::size_t face = 0; face < sizes.size(); ++face) sizes[face] = surface.face(face).size();
    for (const Crease& crease : all_creases(surface, subdivision.crease_angle)) {
        crease_ends.insert(crease_ends.end(), {crease.from, crease.to});
        crease_sharpness.push_back(std::min(crease.sharpness, for_ever));
    }
    for (const SharpVertex& sharp : surface.sharp_vertices) {
        sharp_points.push_back(sharp.vertex);
        point_sharpness.push_back(std::min(sharp.sharpness, for_ever));
    }
    for (std::size_t i = 0; i < channels.size(); ++i) {
        channels[i].numValues = static_cast<int>(surface.channels[i].values.size());
        channels[i].valueIndices = as_indices(surface.channels[i].indices);
    }

    far::TopologyDescriptor mesh;
    mesh.numVertices = static_cast<int>(surface.points.size());
    mesh.numFaces = static_cast<int>(sizes.size());
    mesh.numVertsPerFace = as_indices(sizes);
    mesh.vertIndicesPerFace = as_indices(surface.corners);
    mesh.numCreases = static_cast<int>(crease_sharpness.size());
    mesh.creaseVertexIndexPairs = as_indices(crease_ends);
    mesh.creaseWeights = crease_sharpness.data();
    mesh.numCorners = static_cast<int>(sharp_points.size());
    mesh.cornerVertexIndices = as_indices(sharp_points);
    mesh.cornerWeights = point_sharpness.data();
    mesh.numFVarChannels = static_cast<int>(channels.size());
    mesh.fvarChannels = channels.data();

    std::unique_ptr<far::TopologyRefiner> refiner{
        far::TopologyRefinerFactory<far::TopologyDescriptor>::Create(mesh, rules_of(subdivision))};
    if (!refiner) fail(ErrorKind::input, "its faces cannot be subdivided");
    far::TopologyRefiner::UniformOptions options{subdivision.levels};
    options.fullTopologyInLastLevel = true;
    refiner->RefineUniform(options);
    return refiner;
}

using Interpolator = far::PrimvarRefinerReal<double>;

/// From the level before this one.
void interpolate(const far::TopologyRefiner& topology, int level, PolygonSurface& surface) {
    const far::TopologyLevel& fine = topology.GetLevel(level);
    const Interpolator interpolator{topology};
    std::vector<dvec3> points(fine.GetNumVertices());
    Primvars new_points{points};
    interpolator.Interpolate(level, Primvars{surface.points}, new_points);
    surface.points = std::move(points);

    for (int i = 0; i < fine.GetNumFVarChannels(); ++i) {
        std::vector<vec4> values(fine.GetNumFVarValues(i));
        Primvars new_values{values};
        interpolator.InterpolateFaceVarying(level, Primvars{surface.channels[i].values}, new_values, i);
        surface.channels[i].values = std::move(values);
    }

    std::vector<std::uint32_t> parts(fine.GetNumFaces());
    for (int face = 0; face < fine.GetNumFaces(); ++face)
        parts[face] = surface.face_parts[fine.GetFaceParentFace(face)];
    surface.face_parts = std::move(parts);
}

void copy_faces(const far::TopologyLevel& level, PolygonSurface& surface) {
    const auto copy = [&](std::vector<std::uint32_t>& indices, const auto& of_face) {
        indices.clear();
        indices.reserve(level.GetNumFaceVertices());
        for (int face = 0; face < level.GetNumFaces(); ++face) {
            const far::ConstIndexArray own = of_face(face);
            indices.insert(indices.end(), own.begin(), own.end());
        }
    };
    copy(surface.corners, [&](int face) { return level.GetFaceVertices(face); });
    for (int i = 0; i < level.GetNumFVarChannels(); ++i)
        copy(surface.channels[i].indices, [&](int face) { return level.GetFaceFVarValues(face, i); });
    const std::uint32_t size = level.GetFaceVertices(0).size();
    surface.face_starts.resize(surface.face_count() + 1);
    for (std::uint32_t face = 0; face < surface.face_starts.size(); ++face) surface.face_starts[face] = face * size;
}

/// Returns the normal that OpenSubdiv finds at each point. On a crease it is that of one side.
std::vector<dvec3> move_to_limit(const far::TopologyRefiner& topology, PolygonSurface& surface) {
    const Interpolator interpolator{topology};
    const std::size_t count = surface.points.size();
    std::vector<dvec3> points(count), along(count), across(count);
    Primvars new_points{points}, first_tangents{along}, second_tangents{across};
    interpolator.Limit(Primvars{surface.points}, new_points, first_tangents, second_tangents);
    surface.points = std::move(points);
    for (std::size_t i = 0; i < count; ++i) along[i] = unit_or_zero(glm::cross(along[i], across[i]));

    for (int i = 0; i < topology.GetNumFVarChannels(); ++i) {
        std::vector<vec4> values(surface.channels[i].values.size());
        Primvars new_values{values};
        interpolator.LimitFaceVarying(Primvars{surface.channels[i].values}, new_values, i);
        surface.channels[i].values = std::move(values);
    }
    return along;
}

/// Gives the faces at a point one normal for each run of them between sharp edges. Returns how many that makes.
std::size_t add_normal_groups(const far::TopologyLevel& level, int point, const PolygonSurface& surface,
                              CornerChannel& normals) {
    const far::ConstIndexArray faces = level.GetVertexFaces(point), edges = level.GetVertexEdges(point);
    const far::ConstLocalIndexArray places = level.GetVertexFaceLocalIndices(point);
    // Around a manifold point, each face follows the edge of its number.
    const auto follows_sharp_edge = [&](int i) {
        return level.IsVertexNonManifold(point) || level.GetEdgeSharpness(edges[i]) > 0;
    };
    int start = 0;
    while (start < faces.size() && !follows_sharp_edge(start)) ++start;

    const std::size_t before = normals.values.size();
    for (int step = 0; step < faces.size(); ++step) {
        const int i = (start + step) % faces.size();
        if (step == 0 || follows_sharp_edge(i)) normals.values.emplace_back(0);
        normals.indices[surface.face_starts[faces[i]] + places[i]] = normals.values.size() - 1;
    }
    return normals.values.size() - before;
}

/// The limit's where the surface is smooth. Beside a crease and at a corner, the mean of the faces on each side.
CornerChannel limit_normals(const far::TopologyLevel& level, const PolygonSurface& surface,
                            const std::vector<dvec3>& of_points) {
    CornerChannel normals{.kind = ChannelKind::normals,
                          .width = 3,
                          .indices = std::vector<std::uint32_t>(surface.corners.size()),
                          .is_in_part = std::vector<bool>(surface.part_count, true)};
    for (int point = 0; point < level.GetNumVertices(); ++point) {
        if (add_normal_groups(level, point, surface, normals) == 1 &&
            level.GetVertexRule(point) != sdc::Crease::RULE_CORNER)
            normals.values.back() = {of_points[point], 0};
    }
    const std::vector<dvec3> of_faces = mean_face_normals(surface, normals);
    for (std::size_t i = 0; i < of_faces.size(); ++i) {
        if (!(glm::dot(dvec3{normals.values[i]}, of_faces[i]) > 0)) normals.values[i] = {of_faces[i], 0};
    }
    return normals;
}

} // namespace

PolygonSurface subdivide(PolygonSurface surface, const Subdivision& subdivision) {
    check_valences(surface);
    const std::unique_ptr<far::TopologyRefiner> topology = refine_topology(surface, subdivision);
    for (int level = 1; level <= subdivision.levels; ++level) interpolate(*topology, level, surface);
    const far::TopologyLevel& last = topology->GetLevel(subdivision.levels);
    copy_faces(last, surface);
    surface.creases.clear();
    surface.sharp_vertices.clear();
    if (subdivision.scheme == SubdivisionScheme::linear) return surface;

    const std::vector<dvec3> normals = move_to_limit(*topology, surface);
    surface.channels.push_back(limit_normals(last, surface, normals));
    return surface;
}

} // namespace angara::engine
