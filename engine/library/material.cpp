// The public Bitmap and Material.

#include "angara/material.h"

#include <algorithm>
#include <cmath>

#include <glm/trigonometric.hpp>

#include "image/size_limit.h"
#include "import/bitmap_loader.h"
#include "import/json.h"
#include "library/access.h"
#include "scene/input_map.h"

namespace angara {

using namespace detail;

namespace {

using engine::InputKind;

std::shared_ptr<const BitmapState> copy_pixels(int width, int height, int channels, engine::SampleType type,
                                               std::span<const std::byte> bytes) {
    engine::check_image_size("a bitmap", width, height);
    if (channels < 1 || channels > 4) refuse("a bitmap has {} channels; it must have from 1 to 4", channels);
    const std::size_t given = bytes.size() / engine::sample_size(type),
                      needed = std::size_t{1} * width * height * channels;
    if (given != needed)
        refuse("a bitmap of {} x {} x {} needs {} samples, not {}", width, height, channels, needed, given);
    engine::Bitmap bitmap{"in memory", width, height, channels, type, {bytes.begin(), bytes.end()}};
    return std::make_shared<const BitmapState>(BitmapState{std::make_shared<const engine::Bitmap>(std::move(bitmap))});
}

const engine::InputInfo& find_input(std::string_view name) {
    std::vector<std::string_view> names;
    for (const engine::InputInfo& input : engine::material_inputs) {
        if (input.name == name) return input;
        names.push_back(input.name);
    }
    refuse("a material has no input \"{}\"; {}", name, engine::suggest(name, names));
}

engine::vec3 checked_value(const engine::InputInfo& input, const Vec3& given) {
    const engine::vec3 value = to_engine(given);
    if (!(std::isfinite(value.x) && std::isfinite(value.y) && std::isfinite(value.z)))
        refuse("a material's {} must be finite", input.name);
    if (input.kind == InputKind::scalar && value != engine::vec3{value.x})
        refuse("a material's {} is one number, and not three different ones", input.name);
    if (input.kind == InputKind::color && engine::max_component(-value) > 0)
        refuse("a material's {} must not be negative", input.name);
    return value;
}

engine::InputSource texture_source(const engine::InputInfo& input, const Texture& given) {
    const engine::Texture texture{
        .bitmap = Access::state(given.bitmap).bitmap,
        .srgb = given.srgb.value_or(input.kind == InputKind::color),
        .transform = engine::uv_transform(
            to_engine(given.uv_scale), static_cast<float>(glm::radians(given.uv_rotation)), to_engine(given.uv_offset)),
        .wrap_u = checked_enum<engine::Wrap>("way to wrap", given.wrap_u, Wrap::mirror),
        .wrap_v = checked_enum<engine::Wrap>("way to wrap", given.wrap_v, Wrap::mirror),
        .filter = checked_enum<engine::TextureFilter>("texture filter", given.filter, TextureFilter::nearest)};
    const TexelPart part = given.part.value_or(input.kind == InputKind::scalar ? TexelPart::r : TexelPart::rgb);
    engine::InputSource source{checked_value(input, given.factor), texture,
                               checked_enum<engine::TexelPart>("part of a texel", part, TexelPart::a)};
    if (input.kind == InputKind::vector) {
        source.offset = -source.factor;
        source.factor *= 2;
    }
    return source;
}

void feed(engine::Material& material, engine::Input input, engine::InputSource source) {
    material.inputs[input] = std::move(source);
    if (input == engine::Input::opacity && material.alpha_mode == engine::AlphaMode::opaque)
        material.alpha_mode = engine::AlphaMode::blend;
}

/// Changes a copy, which takes the material's place only if it is valid.
template <typename Change>
Material& changed(Material& material, const Change& change) {
    engine::Material copy = Access::state(material).material;
    change(copy);
    engine::validate(engine::Scene{.materials = {copy}});
    return material = Access::make<Material>(MaterialState{std::move(copy)});
}

} // namespace

Bitmap::Bitmap(int width, int height, int channels, std::span<const std::uint8_t> samples)
    : state_(copy_pixels(width, height, channels, engine::SampleType::uint8, std::as_bytes(samples))) {}

Bitmap::Bitmap(int width, int height, int channels, std::span<const float> samples)
    : state_(copy_pixels(width, height, channels, engine::SampleType::float32, std::as_bytes(samples))) {
    const auto bad = std::ranges::find_if(samples, [](float value) { return value < 0 || !std::isfinite(value); });
    if (bad != samples.end())
        refuse("sample {} of a bitmap is {}; it must be finite and not negative", bad - samples.begin(), *bad);
}

Bitmap Bitmap::load(const std::filesystem::path& path, const LoadOptions& options) {
    // A sky's map is held to the strictest rules, and any bitmap may become one.
    return guarded([&] { return Access::make<Bitmap>(BitmapState{engine::import_sky_map(path, to_engine(options))}); });
}

int Bitmap::width() const { return Access::state(*this).bitmap->width; }
int Bitmap::height() const { return Access::state(*this).bitmap->height; }

Material::Material() : state_(std::make_shared<const MaterialState>(MaterialState{{"new"}})) {}

Material& Material::set(std::string_view input, float value) { return set(input, Vec3{value, value, value}); }

Material& Material::set(std::string_view input, const Vec3& value) {
    const engine::InputInfo& info = find_input(input);
    return changed(*this,
                   [&](engine::Material& material) { feed(material, info.input, {checked_value(info, value)}); });
}

Material& Material::set_texture(std::string_view input, const Texture& texture) {
    const engine::InputInfo& info = find_input(input);
    return changed(*this,
                   [&](engine::Material& material) { feed(material, info.input, texture_source(info, texture)); });
}

Material& Material::multiply(std::string_view input, const Vec3& factor) {
    const engine::InputInfo& info = find_input(input);
    if (info.kind == InputKind::vector) refuse("a material's {} is a direction, and cannot be multiplied", input);
    const engine::vec3 by = checked_value(info, factor);
    return changed(*this, [&](engine::Material& material) {
        engine::InputSource source = material.source(info.input);
        source.factor *= by;
        source.offset *= by;
        if (source.graph) {
            engine::InputMap graph = *source.graph;
            const int whole = graph.output;
            graph.add(engine::MapOp::multiply, {whole, graph.add_constant(by)});
            source.graph = std::make_shared<const engine::InputMap>(std::move(graph));
        }
        feed(material, info.input, std::move(source));
    });
}

std::optional<Vec3> Material::value(std::string_view input) const {
    const engine::InputInfo& info = find_input(input);
    const engine::InputSource source = Access::state(*this).material.source(info.input);
    if (source.texture || source.graph) return std::nullopt;
    return to_public(info.kind == InputKind::scalar ? engine::vec3{source.factor.x} : source.factor);
}

Material& Material::set_flag(MaterialFlag flag, bool on) {
    constexpr std::array members{&engine::Material::double_sided, &engine::Material::unlit, &engine::Material::holdout,
                                 &engine::Material::shadow_catcher};
    const auto index = checked_enum<std::size_t>("flag of a material", flag, MaterialFlag::shadow_catcher);
    return changed(*this, [&](engine::Material& material) { material.*members.at(index) = on; });
}

Material& Material::set_alpha_cutoff(float cutoff) {
    return changed(*this, [&](engine::Material& material) {
        material.alpha_mode = engine::AlphaMode::mask;
        material.alpha_cutoff = cutoff;
    });
}

Material& Material::set_interior(const std::optional<Medium>& medium) {
    return changed(*this, [&](engine::Material& material) {
        material.interior.reset();
        if (medium)
            material.interior = {to_engine(medium->absorption), to_engine(medium->scattering), medium->anisotropy};
    });
}

Material& Material::set_light_group(std::string_view name) {
    return changed(*this, [&](engine::Material& material) { material.light_group = name; });
}

} // namespace angara
