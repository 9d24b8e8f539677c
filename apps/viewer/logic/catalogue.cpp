#include "viewer/logic/catalogue.h"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

#include "controller/materials.h"
#include "controller/names.h"
#include "image/letter_case.h"
#include "viewer/logic/viewpoint.h"

namespace angara::viewer {
namespace {

using namespace engine;

Bounds bounds_of(const Mesh& mesh) {
    Bounds bounds;
    for (const MeshPart& part : mesh.parts) {
        for (const vec3& position : part.geometry->positions) {
            if (std::isfinite(position.x + position.y + position.z)) bounds.grow(position);
        }
    }
    return bounds;
}

void grow(Bounds& bounds, const Bounds& box, const dmat4& transform) {
    if (box.empty()) return;
    for (const dvec3& corner : corners_of(box, transform)) bounds.grow(vec3{corner});
}

} // namespace

Catalogue::Catalogue(const Scene& scene)
    : children(scene.nodes.size()), objects(scene.nodes.size()), mesh_bounds(scene.meshes.size()) {
    for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
        const std::optional<std::uint32_t> parent = scene.nodes[node].parent;
        (parent ? children[*parent] : roots).push_back(node);
    }
    tbb::parallel_for(std::size_t{0}, scene.meshes.size(),
                      [&](std::size_t mesh) { mesh_bounds[mesh] = bounds_of(scene.meshes[mesh]); });

    const Placements placed = place_nodes(scene);
    const SharedList<Identity> identities = object_identities(placed);
    materials = material_identities(scene);
    for (std::size_t i = 0; i < placed.objects.size(); ++i) {
        const Placement& object = placed.objects[i];
        const std::size_t instances = scene.nodes[object.node].instances.size();
        objects[object.node].resize(std::max<std::size_t>(instances, 1));
        objects[object.node][object.instance.value_or(0)] = identities[i];
    }
}

std::string name_of(const Scene& scene, std::uint32_t node) {
    const Node& own = scene.nodes[node];
    const auto either = [](const std::string& name, const char* kind) { return name.empty() ? kind : name; };
    if (!own.name.empty()) return own.name;
    if (own.mesh) return either(scene.meshes[*own.mesh].name, "mesh");
    if (own.light) return either(scene.lights[*own.light].name, "lamp");
    return own.camera ? either(scene.cameras[*own.camera].name, "camera") : "group";
}

dmat4 world_transform(const Scene& scene, std::optional<std::uint32_t> node) {
    dmat4 transform{1};
    for (; node; node = scene.nodes[*node].parent) transform = scene.nodes[*node].transform * transform;
    return transform;
}

Bounds bounds_within(const Scene& scene, const Catalogue& catalogue, std::optional<std::uint32_t> node) {
    std::vector<std::pair<std::uint32_t, dmat4>> open;
    const auto add = [&](const std::vector<std::uint32_t>& nodes, const dmat4& above) {
        for (const std::uint32_t next : nodes) open.emplace_back(next, above * scene.nodes[next].transform);
    };
    if (node) {
        open.emplace_back(*node, dmat4{1});
    } else {
        add(catalogue.roots, dmat4{1});
    }

    Bounds bounds;
    while (!open.empty()) {
        const auto [index, transform] = open.back();
        open.pop_back();
        add(catalogue.children[index], transform);
        const Node& own = scene.nodes[index];
        if (!own.mesh) continue;
        const Bounds& box = catalogue.mesh_bounds[*own.mesh];
        if (own.instances.empty()) grow(bounds, box, transform);
        for (const dmat4& instance : own.instances) grow(bounds, box, transform * instance);
    }
    return bounds;
}

std::vector<OutlineRow> outline(const Catalogue& catalogue, const std::vector<bool>& expanded) {
    std::vector<OutlineRow> rows, open;
    const auto add = [&](const std::vector<std::uint32_t>& nodes, int depth) {
        std::for_each(nodes.rbegin(), nodes.rend(), [&](std::uint32_t node) { open.push_back({node, depth}); });
    };
    add(catalogue.roots, 0);
    while (!open.empty()) {
        const OutlineRow row = rows.emplace_back(open.back());
        open.pop_back();
        if (expanded[row.node]) add(catalogue.children[row.node], row.depth + 1);
    }
    return rows;
}

std::vector<OutlineRow> search(const Scene& scene, std::string_view text) {
    const std::string wanted = lower_case(std::string{text});
    const auto matches = [&](const std::string& name) { return lower_case(name).find(wanted) != std::string::npos; };
    const auto material_matches = [&](const MeshPart& part) {
        return matches(material_at(scene, material_index(scene, part)).name);
    };
    std::vector<OutlineRow> rows;
    for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
        const std::optional<std::uint32_t> mesh = scene.nodes[node].mesh;
        if (matches(name_of(scene, node)) || (mesh && std::ranges::any_of(scene.meshes[*mesh].parts, material_matches)))
            rows.push_back({node});
    }
    return rows;
}

} // namespace angara::viewer
