// The public Bitmap and Material.

#include "angara/material.h"

#include <algorithm>
#include <cmath>

#include <glm/matrix.hpp>

#include "angara/input_map.h"
#include "base/fields.h"
#include "image/size_limit.h"
#include "image/udim.h"
#include "import/bitmap_loader.h"
#include "import/formats.h"
#include "import/json.h"
#include "library/bitmap_files.h"
#include "library/materials.h"
#include "scene/bitmap_choice.h"
#include "scene/equality.h"
#include "scene/fields.h"
#include "scene/graph_checks.h"
#include "scene/surface_graph.h"

namespace angara {

using namespace detail;

namespace {

std::shared_ptr<const engine::Bitmap> copy_pixels(int width, int height, int channels, engine::SampleType type,
                                                  std::span<const std::byte> bytes) {
    engine::check_image_size("a bitmap", width, height);
    if (channels < 1 || channels > 4) refuse("a bitmap has {} channels; it must have from 1 to 4", channels);
    const std::size_t given = bytes.size() / engine::sample_size(type),
                      needed = std::size_t{1} * width * height * channels;
    if (given != needed)
        refuse("a bitmap of {} x {} x {} needs {} samples, not {}", width, height, channels, needed, given);
    engine::Bitmap bitmap{"in memory", width, height, channels, type, {bytes.begin(), bytes.end()}};
    return std::make_shared<const engine::Bitmap>(std::move(bitmap));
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
    const TexelPart part = given.part.value_or(input.kind == InputKind::scalar ? TexelPart::r : TexelPart::rgb);
    if (part == TexelPart::bump && input.input != engine::Input::normal &&
        input.input != engine::Input::clearcoat_normal)
        refuse("only a material's normal and clearcoat_normal take a bump map");
    engine::Texture texture = to_engine(given, input.kind == InputKind::color);
    engine::choose_bitmap(texture, part, input.kind == InputKind::color);
    engine::InputSource source{checked_value(input, given.factor), std::move(texture), checked(part)};
    if (given.offset) {
        source.offset = to_engine(*given.offset);
    } else if (input.kind == InputKind::vector && part != TexelPart::bump) {
        source.offset = -source.factor;
        source.factor *= 2;
    }
    return source;
}

/// A number fills all three components.
Vec3 public_value(const engine::InputInfo& input, const engine::vec3& value) {
    return to_public(input.kind == InputKind::scalar ? engine::vec3{value.x} : value);
}

bool engine::Material::*member_of(MaterialFlag flag) {
    constexpr std::array members{&engine::Material::double_sided,   &engine::Material::unlit,
                                 &engine::Material::holdout,        &engine::Material::shadow_catcher,
                                 &engine::Material::refracts_alone, &engine::Material::shadows_bumps};
    return members.at(checked_enum<std::size_t>("flag of a material", flag, MaterialFlag::shadows_bumps));
}

template <typename Sample>
std::span<const Sample> samples_of(const engine::Bitmap& bitmap) {
    return {reinterpret_cast<const Sample*>(bitmap.samples.data()), bitmap.samples.size() / sizeof(Sample)};
}

void feed(engine::Material& material, engine::Input input, engine::InputSource source) {
    material.inputs[input] = std::move(source);
    if (input == engine::Input::opacity && material.alpha_mode == AlphaMode::opaque)
        material.alpha_mode = AlphaMode::blend;
}

/// Changes a copy, which takes the material's place only if it is valid.
template <typename Change>
Material& changed(Material& material, const Change& change) {
    engine::Material copy = Access::state(material);
    change(copy);
    const engine::Material& old = Access::state(material);
    const bool has_same_source =
        copy.surface == old.surface && equal_fields(medium_fields, copy.interior, old.interior);
    if (copy.surface && has_same_source && copy.inputs != old.inputs)
        refuse("a material's inputs follow from its surface; change that graph, or take it away first");
    engine::validate(engine::Scene{.materials = {copy}});
    return material = Access::make<Material>(std::move(copy));
}

} // namespace

const engine::InputInfo& detail::find_input(std::string_view name) {
    std::vector<std::string_view> names;
    for (const engine::InputInfo& input : engine::material_inputs) {
        if (input.name == name) return input;
        names.push_back(input.name);
    }
    refuse("a material has no input \"{}\"; {}", name, engine::suggest(name, names));
}

engine::Texture detail::to_engine(const Texture& texture, bool srgb_by_default) {
    glm::mat3x2 transform = engine::uv_transform(to_engine(texture.uv_scale), engine::to_radians(texture.uv_rotation),
                                                 to_engine(texture.uv_offset));
    if (const auto& rows = texture.uv_matrix)
        transform = transform * glm::transpose(glm::mat3{to_engine((*rows)[0]), to_engine((*rows)[1]), {0, 0, 1}});
    return {.bitmap = Access::pointer(texture.bitmap),
            .srgb = texture.srgb.value_or(srgb_by_default),
            .uv_set = texture.uv_set,
            .transform = transform,
            .wrap_u = checked_enum<Wrap>("way to wrap", texture.wrap_u, Wrap::mirror),
            .wrap_v = checked_enum<Wrap>("way to wrap", texture.wrap_v, Wrap::mirror),
            .filter = checked_enum<TextureFilter>("texture filter", texture.filter, TextureFilter::nearest),
            .decode_first = texture.decode_first};
}

Texture detail::to_public(const engine::Texture& texture, TexelPart part) {
    const glm::mat2x3 rows = glm::transpose(texture.transform);
    return {.bitmap = engine::handle_of(texture.bitmap),
            .part = part,
            .srgb = texture.srgb,
            .wrap_u = texture.wrap_u,
            .wrap_v = texture.wrap_v,
            .filter = texture.filter,
            .uv_set = texture.uv_set,
            .uv_matrix = std::array{to_public(rows[0]), to_public(rows[1])},
            .decode_first = texture.decode_first};
}

std::vector<InputDescription> list_material_inputs() {
    std::vector<InputDescription> list;
    list.reserve(engine::material_inputs.size());
    for (const auto& [input, name, kind, fallback] : engine::material_inputs)
        list.push_back({std::string{name}, kind, {fallback[0], fallback[1], fallback[2]}});
    return list;
}

Bitmap::Bitmap(int width, int height, int channels, std::span<const std::uint8_t> samples)
    : state_(copy_pixels(width, height, channels, engine::SampleType::uint8, std::as_bytes(samples))) {}

Bitmap::Bitmap(int width, int height, int channels, std::span<const std::uint16_t> samples)
    : state_(copy_pixels(width, height, channels, engine::SampleType::uint16, std::as_bytes(samples))) {}

Bitmap::Bitmap(int width, int height, int channels, std::span<const float> samples)
    : state_(copy_pixels(width, height, channels, engine::SampleType::float32, std::as_bytes(samples))) {
    const auto bad = std::ranges::find_if(samples, [](float value) { return value < 0 || !std::isfinite(value); });
    if (bad != samples.end())
        refuse("sample {} of a bitmap is {}; it must be finite and not negative", bad - samples.begin(), *bad);
}

Bitmap Bitmap::load(const std::filesystem::path& path, const LoadOptions& options) {
    // A sky's map is held to the strictest rules, and any bitmap may become one.
    const auto read = [&](const std::filesystem::path& file) {
        engine::Bitmap bitmap = engine::read_bitmap_for_any_use({file, to_engine(options)});
        if (bitmap.as_data) bitmap.as_data = with_file(bitmap.as_data, file);
        if (bitmap.as_light) bitmap.as_light = with_file(bitmap.as_light, file);
        return with_file(std::make_shared<const engine::Bitmap>(std::move(bitmap)), file);
    };
    return guarded([&] {
        if (!engine::names_tiles(path.string())) return engine::handle_of(read(path));
        std::map<int, std::shared_ptr<const engine::Bitmap>> tiles;
        const engine::SourceFile source{path, to_engine(options)};
        for (const auto& [number, file] : source.locate_tiles(path.filename().string())) tiles[number] = read(file);
        if (tiles.empty())
            refuse("{}: there is no tile from {} to {}", path.string(), engine::first_tile, engine::last_tile);
        return engine::handle_of(engine::tile_set(path.string(), std::move(tiles)));
    });
}

Bitmap Bitmap::from_tiles(const std::map<int, Bitmap>& tiles) {
    if (tiles.empty()) refuse("a set of UDIM tiles needs at least one");
    std::map<int, std::shared_ptr<const engine::Bitmap>> own;
    for (const auto& [number, tile] : tiles) {
        if (number < engine::first_tile || number > engine::last_tile)
            refuse("a UDIM tile's number is {}; it must be from {} to {}", number, engine::first_tile,
                   engine::last_tile);
        if (!Access::state(tile).tiles.empty()) refuse("UDIM tile {} is itself a set of tiles", number);
        own[number] = Access::pointer(tile);
    }
    return engine::handle_of(engine::tile_set("in memory", std::move(own)));
}

std::map<int, Bitmap> Bitmap::tiles() const {
    std::map<int, Bitmap> all;
    for (const auto& [number, tile] : Access::state(*this).tiles) all.emplace(number, engine::handle_of(tile));
    return all;
}

int Bitmap::width() const { return Access::state(*this).width; }
int Bitmap::height() const { return Access::state(*this).height; }
int Bitmap::channels() const { return Access::state(*this).channels; }
std::string Bitmap::name() const { return Access::state(*this).name; }

std::variant<std::span<const std::uint8_t>, std::span<const std::uint16_t>, std::span<const float>>
Bitmap::samples() const {
    const engine::Bitmap& bitmap = Access::state(*this);
    if (bitmap.type == engine::SampleType::uint8) return samples_of<std::uint8_t>(bitmap);
    if (bitmap.type == engine::SampleType::uint16) return samples_of<std::uint16_t>(bitmap);
    return samples_of<float>(bitmap);
}

bool Bitmap::operator==(const Bitmap& other) const { return Access::pointer(*this) == Access::pointer(other); }

Material::Material() : state_(std::make_shared<const engine::Material>(engine::Material{"new"})) {}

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

Material& Material::set_input_map(std::string_view input, const InputMap& map) {
    const engine::InputInfo& info = find_input(input);
    const auto graph = std::make_shared<const engine::InputMap>(to_engine(map, info));
    return changed(*this, [&](engine::Material& material) { feed(material, info.input, {.graph = graph}); });
}

Material& Material::set_surface(const std::optional<InputMap>& graph) {
    const auto own = graph ? std::make_shared<const engine::InputMap>(to_engine_surface(*graph)) : nullptr;
    return changed(*this,
                   [&](engine::Material& material) { engine::set_surface(material, own, "a material's surface"); });
}

std::optional<InputMap> Material::surface() const {
    const auto& graph = Access::state(*this).surface;
    return graph ? std::optional{to_public(*graph)} : std::nullopt;
}

Material& Material::reset(std::string_view input) {
    return changed(*this, [&](engine::Material& material) { material.inputs.erase(find_input(input).input); });
}

Material& Material::set_factor(std::string_view input, const Vec3& factor) {
    const engine::InputInfo& info = find_input(input);
    return changed(*this, [&](engine::Material& material) {
        engine::InputSource source = material.source(info.input);
        source.factor = checked_value(info, factor);
        material.inputs[info.input] = std::move(source);
    });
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
            const int whole = add_converted_output(graph, info.kind);
            graph.add(engine::MapOp::multiply, {whole, graph.add_constant(by)});
            source.graph = std::make_shared<const engine::InputMap>(std::move(graph));
        }
        feed(material, info.input, std::move(source));
    });
}

std::optional<Vec3> Material::value(std::string_view input) const {
    const engine::InputInfo& info = find_input(input);
    const engine::InputSource source = Access::state(*this).source(info.input);
    if (source.texture || source.graph) return std::nullopt;
    return public_value(info, source.factor);
}

Vec3 Material::factor(std::string_view input) const {
    const engine::InputInfo& info = find_input(input);
    return public_value(info, Access::state(*this).source(info.input).factor);
}

std::optional<Texture> Material::texture(std::string_view input) const {
    const engine::InputInfo& info = find_input(input);
    const engine::InputSource source = Access::state(*this).source(info.input);
    if (!source.texture || source.graph) return std::nullopt;
    Texture texture = to_public(*source.texture, source.part);
    texture.factor = public_value(info, source.factor);
    if (info.kind == InputKind::vector || source.offset != engine::vec3{0})
        texture.offset = public_value(info, source.offset);
    return texture;
}

std::optional<InputMap> Material::input_map(std::string_view input) const {
    const engine::InputSource source = Access::state(*this).source(find_input(input).input);
    return source.graph ? std::optional{to_public(*source.graph)} : std::nullopt;
}

std::vector<std::string> Material::inputs() const {
    std::vector<std::string> names;
    for (const auto& [input, source] : Access::state(*this).inputs)
        names.emplace_back(engine::material_inputs.at(static_cast<std::size_t>(input)).name);
    return names;
}

Material& Material::set_flag(MaterialFlag flag, bool on) {
    return changed(*this, [&](engine::Material& material) { material.*member_of(flag) = on; });
}

Material& Material::set_alpha_cutoff(float cutoff) {
    return changed(*this, [&](engine::Material& material) {
        material.alpha_mode = AlphaMode::mask;
        material.alpha_cutoff = cutoff;
    });
}

Material& Material::set_interior(const std::optional<Medium>& medium) {
    return changed(*this, [&](engine::Material& material) { engine::set_interior(material, medium); });
}

Material& Material::set_light_group(std::string_view name) {
    return changed(*this, [&](engine::Material& material) { material.light_group = name; });
}

Material& Material::set_alpha_mode(AlphaMode mode) {
    return changed(*this, [&](engine::Material& material) { material.alpha_mode = mode; });
}

Material& Material::set_priority(int priority) {
    return changed(*this, [&](engine::Material& material) { material.priority = priority; });
}

Material& Material::set_subsurface_radius(const Vec3& radius) {
    return changed(*this, [&](engine::Material& material) { material.subsurface_radius = to_engine(radius); });
}

bool Material::flag(MaterialFlag flag) const { return Access::state(*this).*member_of(flag); }
float Material::alpha_cutoff() const { return Access::state(*this).alpha_cutoff; }
std::string Material::light_group() const { return Access::state(*this).light_group; }
AlphaMode Material::alpha_mode() const { return Access::state(*this).alpha_mode; }
int Material::priority() const { return Access::state(*this).priority; }
Vec3 Material::subsurface_radius() const { return to_public(Access::state(*this).subsurface_radius); }
std::optional<Medium> Material::interior() const { return Access::state(*this).interior; }

std::vector<FieldInfo> Material::fields() { return {engine::material_fields.begin(), engine::material_fields.end()}; }

FieldValue Material::field(std::string_view name) const {
    return find_field(engine::material_fields, name).get(Access::state(*this));
}

Material& Material::set_field(std::string_view name, const FieldValue& value) {
    const auto& row = find_field(engine::material_fields, name);
    engine::check_field(row, value);
    return changed(*this, [&](engine::Material& material) { row.set(material, value); });
}

} // namespace angara
