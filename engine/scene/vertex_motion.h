// How the vertices of a scene's meshes move while the shutter is open.
#pragma once

#include <map>

#include "scene/scene.h"

namespace angara::engine {

/// Whether some mesh changes its shape while the shutter is open.
bool has_vertex_keys(const Scene& scene);

/// Gathers the shapes of meshes at several times, and chooses the fewest keys that follow each.
class VertexMotion {
public:
    /// The steps between a geometry's keys. Each key takes as much memory on a device as the triangles themselves.
    static constexpr std::size_t most_steps = 16;

    /// `now` is the scene in the middle of the shutter's opening.
    explicit VertexMotion(const Scene& now) : meshes_(now.meshes) {}

    /// `time` runs from 0 to 1, and `scene` has meshes of the same shape.
    void add(double time, const Scene& scene);

    /// Whether this many steps, whose times have all been added, follow every mesh.
    bool is_followed(std::size_t steps) const;

    /// Gives `Geometry::keys` to the meshes that move, with at most this many steps.
    void set_keys(Scene& now, std::size_t steps) const;

private:
    using PartIndex = std::pair<std::size_t, std::size_t>;

    const Geometry& own(const PartIndex& part) const { return *meshes_[part.first].parts[part.second].geometry; }
    const std::vector<vec3>& positions_at(const PartIndex& part, double time) const;
    bool follows(const PartIndex& part, std::size_t steps) const;

    std::vector<Mesh> meshes_;
    std::vector<double> times_{0.5};
    /// Only the parts that move, and only the times at which they have another shape than at 0.5.
    std::map<PartIndex, std::map<double, VertexKey>> shapes_;
};

} // namespace angara::engine
