#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "angara/attribute.h"
#include "angara/curve_basis.h"
#include "angara/detail.h"
#include "angara/transform.h"

namespace angara {

/// Triangles; or, with `radii` in place of `triangles`, curves or points. Each list of the vertices' values is empty,
/// or as long as `positions`. For curves, UVs, colours and attributes may have a value for each strand instead.
struct MeshData {
    std::vector<Vec3> positions;
    /// Indices into `positions`, counter-clockwise from the front.
    std::vector<std::array<std::uint32_t, 3>> triangles;
    /// Of any length. Without them, shading is flat.
    std::vector<Vec3> normals;
    /// (0, 0) is the top left of a texture.
    std::vector<Vec2> uvs;
    /// Linear RGBA, which multiplies the base colour and the opacity.
    std::vector<Vec4> colors;
    /// As in glTF, and only with `normals`. Without them, tangents follow the UVs.
    std::vector<Vec4> tangents;
    /// UV set 1.
    std::vector<Vec2> second_uvs;
    /// For shader graphs. Each has a value for every vertex.
    NamedAttributes attributes;
    /// One for each position, or one for all. Curves and points take no normals or tangents.
    std::vector<float> radii;
    /// How many of the positions each strand has, in their order: at least 2. Without them, each position is a sphere.
    std::vector<std::uint32_t> strand_sizes;
    CurveBasis basis = CurveBasis::catmull_rom;
};

/// The same lists, in memory that belongs to someone else.
struct MeshView {
    std::span<const Vec3> positions;
    std::span<const std::array<std::uint32_t, 3>> triangles;
    std::span<const Vec3> normals;
    std::span<const Vec2> uvs;
    std::span<const Vec4> colors, tangents;
    std::span<const Vec2> second_uvs;
    /// Null stands for none, but never in what `Mesh::view` gives.
    const NamedAttributes* attributes = nullptr;
    std::span<const float> radii;
    std::span<const std::uint32_t> strand_sizes;
    CurveBasis basis = CurveBasis::catmull_rom;
};

/// Triangles, curves or points that never change. Copies share them, and so do the objects that show them.
class Mesh {
public:
    /// Throws an input error for an index out of range, a list of the wrong length or a value that is not finite.
    explicit Mesh(const MeshData& data);
    /// The same. It copies the lists once.
    static Mesh from_view(const MeshView& view);

    /// These have normals and UVs, and their centre at the origin. A plane faces +Y.
    static Mesh sphere(float radius);
    static Mesh box(const Vec3& size);
    static Mesh plane(float size_x, float size_z);

    /// Its lists, with unit normals and a value for each position. They live as long as any copy of the mesh.
    MeshView view() const;

    /// Whether they share their triangles.
    bool operator==(const Mesh& other) const;

private:
    friend struct detail::Access;
    Mesh() = default;
    std::shared_ptr<const engine::Geometry> state_;
};

} // namespace angara
