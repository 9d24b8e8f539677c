#include "arrangement/model.h"

#include <algorithm>
#include <set>

#include "image/udim.h"
#include "import/scene_file/addresses.h"
#include "scene/equality.h"
#include "scene/named_attributes.h"

namespace angara::engine::arrangement {
namespace {

template <typename Predicate>
bool all_parts(const Scene& model, const Predicate& predicate) {
    return std::ranges::all_of(model.nodes, [&](const Node& node) {
        return !node.mesh || std::ranges::all_of(model.meshes[*node.mesh].parts, predicate);
    });
}

template <typename... Lists>
std::uint64_t bytes_of(const Lists&... lists) {
    return (std::span{lists}.size_bytes() + ...);
}

} // namespace

void freeze(Scene& scene) {
    scene.rig.reset();
    scene.variants.clear();
    for (Mesh& mesh : scene.meshes) {
        for (MeshPart& part : mesh.parts) part.variants.clear();
    }
    for (Node& node : scene.nodes) node.category.clear();
}

void strip_to_meshes(Scene& scene) {
    freeze(scene);
    for (Node& node : scene.nodes) node.light = node.camera = std::nullopt;
    scene.lights.clear();
    scene.cameras.clear();
    scene.view.reset();
    scene.sky.reset();
    scene.fog.reset();
}

bool is_bare(const Scene& model) {
    return model.default_material == Scene{}.default_material &&
           all_parts(model, [](const MeshPart& part) { return !part.material; });
}

bool has_uvs(const Scene& model) {
    return all_parts(model, [](const MeshPart& part) { return !part.geometry->uvs[0].empty(); });
}

std::uint64_t memory_of(const Scene& model) {
    std::uint64_t bytes = bytes_of(model.nodes, model.materials);
    std::set<const Geometry*> seen;
    for (const Mesh& mesh : model.meshes) {
        for (const MeshPart& part : mesh.parts) {
            const Geometry& own = *part.geometry;
            if (!seen.insert(&own).second) continue;
            bytes +=
                bytes_of(own.positions, own.triangles, own.normals, own.tangents, own.uvs[0], own.uvs[1], own.colors) +
                attribute_bytes(own.attributes);
        }
    }
    for (const auto& bitmap : scene_file::Images{model}.bitmaps) {
        for (const Bitmap* picture : pictures_of(*bitmap)) bytes += picture->samples.size();
    }
    return bytes;
}

std::uint32_t append_meshes(Scene& scene, const Scene& model, std::vector<Material> materials) {
    const auto first_mesh = static_cast<std::uint32_t>(scene.meshes.size());
    const auto last = static_cast<std::uint32_t>(materials.size() - 1);
    for (Mesh mesh : model.meshes) {
        for (MeshPart& part : mesh.parts)
            part.material = scene.materials.size() + std::min(part.material.value_or(last), last);
        scene.meshes.push_back(std::move(mesh));
    }
    std::ranges::move(materials, std::back_inserter(scene.materials));
    return first_mesh;
}

std::vector<Material> scaled_materials(const Scene& model, double scale) {
    std::vector<Material> materials = model.materials;
    materials.push_back(model.default_material);
    const auto factor = static_cast<float>(scale);
    const auto denser = [&](const Vec3& coefficient) {
        return to_public(glm::min(to_engine(coefficient) / factor, 1e30f));
    };
    for (Material& material : materials) {
        material.subsurface_radius *= factor;
        if (std::optional<Medium>& medium = material.interior)
            medium = {denser(medium->absorption), denser(medium->scattering), medium->anisotropy};
    }
    return materials;
}

} // namespace angara::engine::arrangement
