#include "controller/tangents.h"

#include <algorithm>
#include <mutex>

#include "base/while_alive.h"
#include "controller/materials.h"
#include "scene/graph_checks.h"
#include "scene/mikktspace.h"

namespace angara::engine {
namespace {

using SharedTangents = std::shared_ptr<const CornerTangents>;

bool reads_tangent(const MapNode& node) {
    const auto chooses_tangent = [&](std::string_view option, bool by_default) {
        const auto given = node.options.find(option);
        return given != node.options.end() ? given->second == "tangent" : by_default;
    };
    return (node.op == MapOp::normal_map && chooses_tangent("space", true)) ||
           (node.op == MapOp::geometry && chooses_tangent("output", false));
}

/// A bump node, and a direction in world space, give the same normal in any tangent space.
bool reads_tangent(Input input, const InputSource& source) {
    if (input == Input::anisotropy || input == Input::hair) return true;
    const bool is_normal = input == Input::normal || input == Input::clearcoat_normal;
    if (!source.graph) return is_normal;
    const MapNode& output = source.graph->nodes.at(source.graph->output);
    return (is_normal && output.op != MapOp::bump && output.op != MapOp::tangent_normal &&
            !is_in_world_space(type_of(output))) ||
           std::ranges::any_of(source.graph->nodes, [](const MapNode& node) { return reads_tangent(node); });
}

/// Nothing where it reads no texture.
std::optional<int> uv_set_of(const InputSource& source) {
    if (!source.graph) return source.texture ? std::optional{source.texture->uv_set} : std::nullopt;
    std::optional<int> set;
    for (const MapNode& node : source.graph->nodes) {
        if (node.texture.bitmap || node.uv_set != 0)
            set = std::max({set.value_or(0), node.texture.uv_set, node.uv_set});
    }
    return set;
}

bool is_missing(const vec4& tangent) { return vec3{tangent} == vec3{0}; }

/// Whether kernels come to the same tangents by themselves, as they do on a plane whose UVs are not bent.
bool are_flat(const std::vector<vec4>& tangents, const Geometry& geometry) {
    constexpr float tolerance = 1e-4f;
    for (std::size_t i = 0; i < geometry.triangles.size(); ++i) {
        const vec4 own = triangle_tangent(geometry, geometry.uvs[0], geometry.triangles[i]);
        for (std::size_t k = 0; k < 3; ++k) {
            if (own.w != 0 && glm::distance(own, tangents[3 * i + k]) > tolerance) return false;
        }
    }
    return true;
}

/// A triangle has one sign, so the corners that keep a new tangent take that of the others.
void keep_given(const Geometry& geometry, std::vector<vec4>& tangents) {
    for (std::size_t i = 0; i < geometry.triangles.size(); ++i) {
        const std::span<vec4> corners{&tangents[3 * i], 3};
        for (int k = 3; k-- > 0;) {
            const vec4& given = geometry.tangents[geometry.triangles[i][k]];
            if (is_missing(given)) continue;
            corners[k] = {glm::normalize(dvec3{given}), 0};
            for (vec4& corner : corners) corner.w = given.w < 0 ? -1 : 1;
        }
    }
}

SharedTangents generate(const Geometry& geometry, int uv_set) {
    const std::vector<vec2>& uvs = geometry.uvs.at(uv_set);
    std::vector<vec4> tangents = !uvs.empty()
                                     ? mikktspace_tangents(geometry, uvs)
                                     : mikktspace_tangents(geometry, std::vector(geometry.positions.size(), vec2{0}));
    if (!geometry.tangents.empty()) {
        keep_given(geometry, tangents);
    } else if (uv_set == 0 && are_flat(tangents, geometry)) {
        return nullptr;
    }
    auto packed = std::make_shared<CornerTangents>(tangents.size());
    std::ranges::transform(tangents, packed->begin(),
                           [](const vec4& tangent) { return glm::i16vec4{tangent * 32767.0f}; });
    return packed;
}

/// One for the whole process, since controllers come and go while the meshes stay.
struct Cache {
    std::mutex mutex;
    /// By UV set.
    std::array<WhileAlive<SharedTangents>, 2> sets;
};

Cache& cache() {
    // A render may still run while the process exits.
    static auto* const made = new Cache;
    return *made;
}

} // namespace

std::optional<int> tangent_uv_set(const Material& material) {
    bool is_needed = false;
    for (const auto& [input, source] : material.inputs) {
        if (!reads_tangent(input, source)) continue;
        is_needed = true;
        const std::optional<int> set =
            uv_set_of(input == Input::anisotropy ? material.source(Input::anisotropy_direction) : source);
        if (set) return set;
    }
    return is_needed ? std::optional{0} : std::nullopt;
}

SharedTangents generated_tangents(const std::shared_ptr<const Geometry>& geometry, std::optional<int> uv_set) {
    const int set = uv_set == 1 && !geometry->uvs[1].empty() ? 1 : 0;
    const bool lacks_some = geometry->tangents.empty() ? uv_set && !geometry->uvs.at(set).empty()
                                                       : std::ranges::any_of(geometry->tangents, is_missing);
    if (!lacks_some || geometry->normals.empty()) return nullptr;

    WhileAlive<SharedTangents>& known = cache().sets.at(set);
    std::unique_lock lock{cache().mutex};
    if (const SharedTangents* tangents = known.find(geometry.get())) return *tangents;
    lock.unlock();
    SharedTangents tangents = generate(*geometry, set);
    lock.lock();
    return known.add(geometry, std::move(tangents));
}

void free_unused_tangents() {
    const std::lock_guard lock{cache().mutex};
    for (WhileAlive<SharedTangents>& known : cache().sets) known.sweep();
}

bool has_generated_tangents(const Scene& scene) {
    std::vector<bool> is_seen(scene.meshes.size());
    for (const Node& node : scene.nodes) {
        if (!node.mesh || is_seen[*node.mesh]) continue;
        is_seen[*node.mesh] = true;
        for (const MeshPart& part : scene.meshes[*node.mesh].parts) {
            if (generated_tangents(part.geometry, tangent_uv_set(material_at(scene, material_index(scene, part)))))
                return true;
        }
    }
    return false;
}

} // namespace angara::engine
