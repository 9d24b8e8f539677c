#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "scene/texture.h"
#include "shared/material_inputs.h"

namespace angara::engine {

struct InputMap;
struct VolumeMaterial;

enum class Input {
#define ANGARA_ENUMERATOR(name, kind, x, y, z) name,
    MATERIAL_INPUTS(ANGARA_ENUMERATOR)
#undef ANGARA_ENUMERATOR
};

struct InputInfo {
    Input input;
    std::string_view name;
    InputKind kind;
    std::array<float, 3> fallback;
};

/// In the order of `Input`.
inline constexpr std::array material_inputs{
#define ANGARA_INFO(name, kind, x, y, z) InputInfo{Input::name, #name, InputKind::kind, {x, y, z}},
    MATERIAL_INPUTS(ANGARA_INFO)
#undef ANGARA_INFO
};

/// What feeds an input: `factor`, or `offset + factor * texel`, or the graph. A scalar input reads the x component.
struct InputSource {
    vec3 factor{1};
    std::optional<Texture> texture;
    TexelPart part = TexelPart::rgb;
    vec3 offset{0};
    std::shared_ptr<const InputMap> graph;
    /// Whether the importer made this roughness smooth, where picture revision 0 frosted the glass.
    bool was_frosted = false;
};

struct Material {
    std::string name;
    /// An input that is absent has its value in `material_inputs`. Naming one beyond BASE_INPUTS, whatever its value,
    /// selects the full shading kernel, so that changing a value never compiles anything.
    std::map<Input, InputSource> inputs;
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5f;
    /// Whether the back emits too. Both sides always reflect.
    bool double_sided = false;
    /// Shows its base colour whatever the light.
    bool unlit = false;
    /// The camera sees a hole in the picture, with alpha 0; for all other rays it is an ordinary surface.
    bool holdout = false;
    /// The same, but the hole holds in its alpha the shadows that fall on the surface.
    bool shadow_catcher = false;
    /// A solid refracts as against air wherever it is, and leaves radiance as it is. So it need not be closed.
    bool refracts_alone = false;
    /// A steep normal loses the light that it sends into the surface, and its diffuse light fades at grazing angles.
    bool shadows_bumps = false;
    /// Makes the surface the boundary of a solid, which refracts and holds this medium. Without it, a thin sheet.
    /// A smooth, white, fully transmissive solid with an IOR of 1 has no surface at all, as smoke has none.
    std::optional<Medium> interior;
    /// Where solids overlap, the one of highest priority fills the space; among equals, the one entered last.
    int priority = 0;
    /// For the subsurface input: the mean distance between scattering events for each channel, in metres.
    vec3 subsurface_radius{0.01f};
    /// The light group of its emission; empty for the default group.
    std::string light_group;
    /// A graph whose output is a surface. `inputs` and `tint` then follow from it: see `set_surface`.
    std::shared_ptr<const InputMap> surface;
    /// Where it is not black, a ray goes straight on, times this colour.
    std::shared_ptr<const InputMap> tint;
    /// What fills a volume; without it, the defaults. Surfaces ignore it, and volumes all else but the light group.
    std::shared_ptr<const VolumeMaterial> volume;

    void set(Input input, const vec3& value) { inputs[input] = {value}; }
    void set(Input input, float value) { set(input, vec3{value}); }

    /// What feeds `input`, given or not.
    InputSource source(Input input) const {
        if (const auto given = inputs.find(input); given != inputs.end()) return given->second;
        const auto& fallback = material_inputs[static_cast<std::size_t>(input)].fallback;
        return {{fallback[0], fallback[1], fallback[2]}};
    }
};

/// Exactly Lambertian.
inline Material matte_material(std::string name, const vec3& albedo) {
    Material material{std::move(name)};
    material.set(Input::base_color, albedo);
    material.set(Input::specular, 0);
    return material;
}

} // namespace angara::engine
