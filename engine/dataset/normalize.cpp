#include "dataset/normalize.h"

#include <glm/ext/matrix_transform.hpp>

#include "base/error.h"

namespace angara::engine {
namespace {

void scale_medium(Medium& medium, float scale) {
    medium.absorption = to_public(to_engine(medium.absorption) / scale);
    medium.scattering = to_public(to_engine(medium.scattering) / scale);
}

void scale_material(Material& material, float scale) {
    material.subsurface_radius *= scale;
    if (material.interior) scale_medium(*material.interior, scale);
}

/// The other types have a radiance, and the size that their node gives them.
void scale_light(Light& light, float scale) {
    if (light.type != LightType::point && light.type != LightType::spot) return;
    light.intensity *= scale * scale;
    light.radius = radius_of(light) * scale;
}

} // namespace

Normalization normalize_scene(Scene& scene) {
    const Bounds bounds = scene_bounds(scene);
    const double longest = bounds.empty() ? 0 : max_component(bounds.size());
    if (!(longest > 1e-15 && longest < 1e15))
        fail(ErrorKind::input, "the scene cannot be normalised: its longest side is {:g} m", longest);
    const Normalization change{1 / longest, -dvec3{bounds.centre()} / longest};
    const dmat4 transform = glm::scale(glm::translate(dmat4{1}, change.offset), dvec3{change.scale});
    transform_scene(scene, transform);

    const auto scale = static_cast<float>(change.scale);
    for (Light& light : scene.lights) scale_light(light, scale);
    for (Material& material : scene.materials) scale_material(material, scale);
    scale_material(scene.default_material, scale);
    if (scene.fog) scale_medium(scene.fog->medium, scale);
    if (scene.fog && scene.fog->bounds) {
        const Bounds box = to_engine(*scene.fog->bounds);
        scene.fog->bounds =
            to_public(Bounds{transform_point(transform, box.low), transform_point(transform, box.high)});
    }
    return change;
}

} // namespace angara::engine
