#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "angara/bitmap.h"
#include "angara/detail.h"
#include "angara/field_types.h"
#include "angara/material_types.h"
#include "angara/transform.h"

namespace angara {

struct InputMap;
struct PrincipledVolume;

/// A bitmap, and how it lies on a surface.
struct Texture {
    Bitmap bitmap;
    /// Multiplies the texel. A direction's texel is first decoded, as in a normal map.
    Vec3 factor{1, 1, 1};
    /// By default `r` for a number, and else `rgb`.
    std::optional<TexelPart> part;
    /// Whether integer samples are sRGB-encoded. By default they are for a colour.
    std::optional<bool> srgb;
    /// In this order, as in KHR_texture_transform.
    Vec2 uv_scale{1, 1};
    double uv_rotation = 0;
    Vec2 uv_offset;
    Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;
    TextureFilter filter = TextureFilter::linear;
    /// 0 or 1.
    int uv_set = 0;
    /// Two rows that are applied to (u, v, 1) before `uv_scale`. A texture that is read back has its whole mapping
    /// here.
    std::optional<std::array<Vec3, 2>> uv_matrix;
    /// With it, the input is `offset + factor * texel`, and a direction's texel is not decoded first.
    std::optional<Vec3> offset;
    /// Whether sRGB texels are decoded before the filter blends them, as glTF specifies. Cycles decodes the blend.
    bool decode_first = true;
};

struct InputDescription {
    std::string name;
    InputKind kind = InputKind::scalar;
    /// Its value where nothing feeds it.
    Vec3 fallback;
};

/// Every input of a material.
std::vector<InputDescription> list_material_inputs();

enum class MaterialFlag {
    /// The back emits too.
    double_sided,
    /// Shows its base colour whatever the light.
    unlit,
    /// A hole in the picture; and one that holds, in its alpha, the shadows that fall on it.
    holdout,
    shadow_catcher,
    /// Each face of a solid refracts as against air and leaves radiance as it is, so it need not be closed.
    refracts_alone,
    /// Steep slopes of its normal lose light, as in Cycles.
    shadows_bumps,
};

/// A surface; by default, a rough grey dielectric. It is a value: changing it changes no copy and no scene.
///
/// Inputs have the names and units of a scene file, such as "base_color", "metallic", "roughness", "emission" and
/// "normal". An unknown name or an impossible value throws an input error, and changes nothing.
class Material {
public:
    Material();

    /// These replace whatever fed the input. One number for a colour is a grey. Feeding "opacity" makes an opaque
    /// material blend.
    Material& set(std::string_view input, float value);
    Material& set(std::string_view input, const Vec3& value);
    Material& set_texture(std::string_view input, const Texture& texture);
    Material& set_input_map(std::string_view input, const InputMap& map);
    /// Returns the input to its default.
    Material& reset(std::string_view input);

    /// Makes the material a graph whose output is a surface, such as a mix of two. That replaces all inputs, and they
    /// cannot be changed while it is there. Without a graph, all inputs return to their defaults.
    Material& set_surface(const std::optional<InputMap>& graph);
    std::optional<InputMap> surface() const;

    /// Keeps the input's texture or input map, and the material's alpha mode.
    Material& set_factor(std::string_view input, const Vec3& factor);
    /// Multiplies a number or a colour, and keeps its texture or input map.
    Material& multiply(std::string_view input, const Vec3& factor);

    /// Nothing where a texture or an input map feeds it. A number fills all three components.
    std::optional<Vec3> value(std::string_view input) const;
    std::optional<Texture> texture(std::string_view input) const;
    std::optional<InputMap> input_map(std::string_view input) const;
    /// Its value, or what multiplies its texel as that is stored. An input map ignores the factor but keeps it, so that
    /// an editor can go back to it. A number fills all three components.
    Vec3 factor(std::string_view input) const;
    /// Those that were set, and not reset.
    std::vector<std::string> inputs() const;

    Material& set_flag(MaterialFlag flag, bool on = true);
    /// Cuts the surface away where "opacity" is below this, instead of blending.
    Material& set_alpha_cutoff(float cutoff);
    /// Makes the surface the boundary of a solid, which refracts. Without a medium it is a thin sheet.
    Material& set_interior(const std::optional<Medium>& medium);
    /// Of its emission, for the AOV "light-groups".
    Material& set_light_group(std::string_view name);
    Material& set_alpha_mode(AlphaMode mode);
    /// Where solids overlap, the one of highest priority fills the space.
    Material& set_priority(int priority);
    /// For "subsurface": the mean distance between scattering events in each channel.
    Material& set_subsurface_radius(const Vec3& radius);
    /// What fills the volumes that have this material; see angara/volume.h.
    Material& set_volume(const std::optional<PrincipledVolume>& volume);

    bool flag(MaterialFlag flag) const;
    float alpha_cutoff() const;
    std::optional<Medium> interior() const;
    std::string light_group() const;
    AlphaMode alpha_mode() const;
    int priority() const;
    Vec3 subsurface_radius() const;
    std::optional<PrincipledVolume> volume() const;

    /// What a material has besides its inputs and its interior, such as "unlit" and "priority"; and each by its name.
    static std::vector<FieldInfo> fields();
    FieldValue field(std::string_view name) const;
    Material& set_field(std::string_view name, const FieldValue& value);

private:
    friend struct detail::Access;
    std::shared_ptr<const engine::Material> state_;
};

} // namespace angara
