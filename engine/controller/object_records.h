// Writes what graphs can read of objects: the records of kernels/shared/object_info.h.
#pragma once

#include <map>
#include <span>
#include <string>
#include <tuple>

#include "controller/arena.h"
#include "controller/known_geometry.h"
#include "controller/object_random.h"
#include "scene/vertex_attributes.h"
#include "shared/object_info.h"

namespace angara::engine {

/// Objects share whatever they have in common. It refers to its arguments.
class ObjectRecords {
public:
    /// Only attributes with these names are written.
    ObjectRecords(const Scene& scene, const Placements& placed, const KnownGeometry& known,
                  std::span<const std::string> names, Arena& arena);

    /// All of an object's record but its location, instance and first surface. `is_rewound` says that its triangles
    /// were `wound` for a mirror.
    gpu::ObjectInfo add(const Placement& object, bool is_rewound);

private:
    /// A mesh as its generated coordinates see it: before it is morphed and skinned.
    struct RestShape {
        std::vector<const Geometry*> parts;
        GeneratedSpace generated;
    };

    RestShape rest_shape(const Placement& object);
    std::uint32_t add_parts(const Mesh& mesh, const RestShape& rest, bool is_rewound);
    std::vector<gpu::VertexAttribute> add_vertex_attributes(const Geometry& geometry, const Geometry& at_rest,
                                                            const RestShape& rest, bool is_rewound);
    const AttributeValues* find_constant(std::uint32_t node, const std::string& name) const;
    std::uint32_t add_constants(const Placement& object);

    const Scene& scene_;
    const KnownGeometry& known_;
    std::span<const std::string> names_;
    Arena& arena_;
    ObjectRandom random_;
    /// For each node, the nearest one at or above it that has attributes.
    std::vector<std::optional<std::uint32_t>> holders_;

    /// What has been written: by mesh and winding; by geometry and winding; by attribute; and by a node that holds
    /// attributes, where they are the same for all that lies below it.
    std::map<std::pair<std::uint32_t, bool>, gpu::ObjectInfo> meshes_;
    std::map<std::pair<const Geometry*, bool>, std::uint32_t> triangles_;
    std::map<std::pair<const Geometry*, std::size_t>, gpu::VertexAttribute> values_;
    std::map<std::uint32_t, std::uint32_t> constants_;
};

} // namespace angara::engine
