// Polygons, subdivision and displacement.

#include "angara/refinement.h"
#include "attributes.h"
#include "functions.h"

namespace angara::python {

using SharedPolygons = std::shared_ptr<const Polygons>;

template <>
inline constexpr const char* handle_name<SharedPolygons> = "Polygons";

namespace {

template <typename Item>
std::vector<Item> copied(std::span<const Item> items) {
    return {items.begin(), items.end()};
}

using Indices = std::span<const std::uint32_t>;

SharedPolygons new_polygons(std::span<const Vec3> positions, Indices face_sizes, Indices indices, Indices parts,
                            std::span<const Vec3> normals, std::span<const Vec2> uvs, std::span<const Vec2> second_uvs,
                            std::span<const Vec4> colors, const NamedAttributes& attributes,
                            const NamedAttributes& corner_attributes, std::span<const Crease> creases,
                            std::span<const SharpVertex> sharp_vertices) {
    return std::make_shared<const Polygons>(Polygons{
        copied(positions), copied(face_sizes), copied(indices), copied(parts), copied(normals), copied(uvs),
        copied(second_uvs), copied(colors), attributes, corner_attributes, copied(creases), copied(sharp_vertices)});
}

std::vector<Mesh> refined_polygons(const SharedPolygons& polygons, const std::optional<Subdivision>& subdivision,
                                   const std::vector<Displacement>& displacements) {
    return refined(*polygons, {subdivision, displacements});
}

Mesh refined_mesh(const Mesh& mesh, const std::optional<Subdivision>& subdivision,
                  const std::vector<Displacement>& displacements) {
    return refined(std::vector{mesh}, {subdivision, displacements}).front();
}

SharedScene refined_scene(const Scene& scene, ObjectId object, const std::optional<Subdivision>& subdivision,
                          const std::vector<Displacement>& displacements) {
    return std::make_shared<Scene>(refined(scene, object, {subdivision, displacements}));
}

} // namespace

void bind_refinement(Module& module) {
    add_choices<DisplacementKind>({"height", "tangent_vector", "object_vector"});
    add_record<Subdivision>("Subdivision", "How a mesh is subdivided.", table_rows(subdivision_fields));
    add_record<Displacement>(
        "Displacement", "Moves each vertex by (map - midlevel) * scale, in the mesh's own units.",
        {required(member("map", &Displacement::map, "A graph, such as node(\"texture\", texture=\"height.png\")")),
         member("kind", &Displacement::kind, "A vector in tangent space is along the tangent, normal and bitangent"),
         member("midlevel", &Displacement::midlevel, "By default 0.5 for a height, and 0 for a vector"),
         member("scale", &Displacement::scale),
         member("parts", &Displacement::parts, "The numbers of the mesh's parts that it moves; by default, all")});

    module.handle<SharedPolygons>();
    module.quick("polygons_new", new_polygons);
    module.slow("polygons_refined", refined_polygons);
    module.slow("mesh_refined", refined_mesh);
    module.slow("scene_refined", refined_scene);
}

} // namespace angara::python
