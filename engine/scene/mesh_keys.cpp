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

Deformable keyed_part(const MeshPart& part, std::span<VertexKey> keys) {
    if (part.geometry->volume) fail(ErrorKind::input, "a volume has no vertices for keys to move");
    Deformable keyed{part.geometry};
    const std::size_t vertices = keyed.rest->positions.size();
    for (std::size_t k = 0; k < keys.size(); ++k) {
        auto& [positions, normals] = keys[k];
        if (positions.size() != vertices)
            fail(ErrorKind::input, "key {} has {} positions for {} vertices", k, positions.size(), vertices);
        if (!normals.empty() && normals.size() != vertices)
            fail(ErrorKind::input, "key {} has {} normals for {} vertices", k, normals.size(), vertices);
        keyed.targets.push_back({difference(std::move(positions), keyed.rest->positions),
                                 difference(std::move(normals), keyed.rest->normals)});
    }
    return keyed;
}

} // namespace

void add_mesh_keys(Rig& rig, std::uint32_t node, const Mesh& mesh, const std::string& name,
                   std::span<const double> times, std::vector<VertexKey> keys) {
    const std::size_t count = times.size(), parts = mesh.parts.size();
    if (rig.deformers.contains(node)) fail(ErrorKind::input, "it has a skin, morph targets or keys already");
    if (keys.size() != count * parts) {
        fail(ErrorKind::input, "it has {} keys for {} times{}", keys.size(), count,
             parts == 1 ? "" : fmt::format(" and {} parts", parts));
    }
    if (keys.empty() || count > most_keys)
        fail(ErrorKind::input, "it has {} keys, outside 1 to {}", keys.size(), most_keys);

    Track track{.values = std::vector<float>(count * count)};
    for (std::size_t k = 0; k < count; ++k) {
        if (!(std::abs(times[k]) <= std::numeric_limits<float>::max()) || (k > 0 && times[k] < times[k - 1]))
            fail(ErrorKind::input, "the time of key {} must be finite, and no less than the one before", k);
        track.times.push_back(static_cast<float>(times[k]));
        track.values[k * count + k] = 1;
    }
    std::vector<std::shared_ptr<const Deformable>> keyed;
    keyed.reserve(parts);
    for (std::size_t p = 0; p < parts; ++p)
        keyed.push_back(
            std::make_shared<const Deformable>(keyed_part(mesh.parts[p], std::span{keys}.subspan(p * count, count))));
    rig.deformers[node] = {std::move(keyed), std::vector<double>(count)};
    rig.animations.push_back({name, {{node, Animated::weights, std::make_shared<const Track>(std::move(track))}}});
}

} // namespace angara::engine
