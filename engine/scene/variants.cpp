#include "scene/variants.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/error.h"

namespace angara::engine {
namespace {

void switch_material(MeshPart& part, const Scene& scene, std::string_view name) {
    for (const VariantMaterial& choice : part.variants) {
        if (scene.variants.at(choice.variant) == name) part.material = choice.material;
    }
}

} // namespace

void apply_variant(Scene& scene, std::string_view name) {
    const std::vector<std::string>& names = scene.variants;
    if (names.empty()) fail(ErrorKind::input, "there is no variant \"{}\"; the scene has none", name);
    if (std::find(names.begin(), names.end(), name) == names.end()) {
        fail(ErrorKind::input, "there is no variant \"{}\"; the scene has \"{}\"", name, fmt::join(names, "\", \""));
    }
    for (Mesh& mesh : scene.meshes) {
        for (MeshPart& part : mesh.parts) switch_material(part, scene, name);
    }
}

void fix_variant(MeshPart& part, const Scene& scene, std::string_view name) {
    switch_material(part, scene, name);
    part.variants.clear();
}

} // namespace angara::engine
