#include "scene/mesh_keys.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"

namespace angara::engine {
namespace {

/// Each has a weight at each time.
constexpr std::size_t most_keys = 4096;

/// Where a key has no normals, the mesh keeps its own.
std::vector<vec3> difference(std::vector<vec3> values, const std::vector<vec3>& rest) {
    if (rest.empty()) return {};
    for (std::size_t i = 0; i < values.size(); ++i) {
        const vec3 change = values[i] - rest[i];
        values[i] = std::isfinite(change.x + change.y + change.z) ? change : vec3{0};
    }
    return values;
}

} // namespace

void add_mesh_keys(Rig& rig, std::uint32_t node, const Mesh& mesh, const std::string& name,
                   std::span<const double> times, std::vector<VertexKey> keys) {
    if (mesh.parts.size() != 1) fail(ErrorKind::input, "keys need a mesh of one part, not of {}", mesh.parts.size());
    if (mesh.parts[0].geometry->volume) fail(ErrorKind::input, "a volume has no vertices for keys to move");
    if (rig.deformers.contains(node)) fail(ErrorKind::input, "it has a skin, morph targets or keys already");
    if (keys.size() != times.size()) fail(ErrorKind::input, "it has {} keys for {} times", keys.size(), times.size());
    if (keys.empty() || keys.size() > most_keys)
        fail(ErrorKind::input, "it has {} keys, outside 1 to {}", keys.size(), most_keys);

    Deformable part{mesh.parts[0].geometry};
    const std::size_t vertices = part.rest->positions.size();
    Track track{.values = std::vector<float>(keys.size() * keys.size())};
    for (std::size_t k = 0; k < keys.size(); ++k) {
        if (!(std::abs(times[k]) <= std::numeric_limits<float>::max()) || (k > 0 && times[k] < times[k - 1]))
            fail(ErrorKind::input, "the time of key {} must be finite, and no less than the one before", k);
        auto& [positions, normals] = keys[k];
        if (positions.size() != vertices)
            fail(ErrorKind::input, "key {} has {} positions for {} vertices", k, positions.size(), vertices);
        if (!normals.empty() && normals.size() != vertices)
            fail(ErrorKind::input, "key {} has {} normals for {} vertices", k, normals.size(), vertices);
        part.targets.push_back({difference(std::move(positions), part.rest->positions),
                                difference(std::move(normals), part.rest->normals)});
        track.times.push_back(static_cast<float>(times[k]));
        track.values[k * keys.size() + k] = 1;
    }
    rig.deformers[node] = {{std::make_shared<const Deformable>(std::move(part))}, std::vector<double>(keys.size())};
    rig.animations.push_back({name, {{node, Animated::weights, std::make_shared<const Track>(std::move(track))}}});
}

} // namespace angara::engine
