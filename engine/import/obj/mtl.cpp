#include "import/obj/mtl.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/text.h"
#include "import/classic_material.h"
#include "import/obj/lines.h"
#include "import/obj/map_options.h"
#include "import/text_encoding.h"

namespace angara::engine::obj {
namespace {

using Pair = std::pair<std::string_view, std::string_view>;

constexpr std::array<Pair, 9> other_spellings{{{"kt", "tf"},
                                               {"map_bump", "bump"},
                                               {"map_disp", "disp"},
                                               {"map_refl", "refl"},
                                               {"map_norm", "norm"},
                                               {"map_normal", "norm"},
                                               {"map_kn", "norm"},
                                               {"map_opacity", "map_d"},
                                               {"map_tr", "map_d"}}};

constexpr std::array<Pair, 6> unsupported{{{"disp", "displacement maps"},
                                           {"decal", "decals"},
                                           {"map_pc", "map_Pc"},
                                           {"map_pcr", "map_Pcr"},
                                           {"map_rma", "map_RMA"},
                                           {"map_orm", "map_ORM"}}};

std::string usual_spelling(const std::string& key) {
    const auto* other = std::ranges::find(other_spellings, key, &Pair::first);
    return other != other_spellings.end() ? std::string{other->second} : key;
}

float take_finite(std::string_view& text) {
    const std::string_view word = take_word(text);
    const auto number = static_cast<float>(parse_number(word));
    if (!std::isfinite(number)) fail(ErrorKind::input, "{:.40} is not a finite number", word);
    return number;
}

class MaterialReader {
public:
    MaterialReader(const Definition& given, SourceFile& source, BitmapLoader& bitmaps)
        : given_(given), source_(source), bitmaps_(bitmaps) {}

    Material read() const {
        for (const auto& [key, feature] : unsupported) {
            if (has(key)) source_.ignore(std::string{feature});
        }
        Material material = to_material(classic());
        if (const auto sheen = scalar("ps", "map_ps"); sheen && sheen->factor.x > 0) {
            set_texture(material, Input::sheen_color, *sheen);
            material.set(Input::sheen_roughness, 0.5f);
        }
        if (const float coat = number("pc").value_or(0); coat > 0) {
            material.set(Input::clearcoat, coat);
            material.set(Input::clearcoat_roughness, number("pcr").value_or(0));
        }
        if (const float anisotropy = number("aniso").value_or(0); anisotropy > 0) {
            material.set(Input::anisotropy, anisotropy);
            material.set(Input::anisotropy_rotation, number("anisor").value_or(0) * 2 * std::numbers::pi_v<float>);
        }
        return material;
    }

private:
    bool has(std::string_view key) const { return given_.values.contains(key); }
    bool is_from_blender() const { return given_.exporter.starts_with("# Blender"); }
    /// Since 3.2 it names its version, and folds the Principled BSDF into Phong's keys in a way that can be undone.
    bool is_from_new_blender() const { return is_from_blender() && given_.exporter.find_first_of("3456789") == 10; }

    /// Nothing where the key is absent. An error gets the line's number.
    template <typename Parse>
    auto value(std::string_view key, const Parse& parse) const -> std::optional<decltype(parse(key))> {
        const auto found = given_.values.find(key);
        if (found == given_.values.end()) return std::nullopt;
        return within(fmt::format("{}: line {}", given_.file.filename().string(), found->second.line),
                      [&] { return parse(found->second.text); });
    }

    std::optional<float> number(std::string_view key) const {
        return value(key, [](std::string_view text) {
            if (text.starts_with("-halo")) take_word(text);
            return take_finite(text);
        });
    }

    vec3 color(std::string_view key, float fallback) const {
        const auto parse = [&](std::string_view text) {
            if (text.starts_with("spectral") || text.starts_with("xyz")) {
                source_.ignore("spectral and XYZ colours");
                return vec3{fallback};
            }
            const float red = take_finite(text);
            return text.empty() || text.starts_with('#') ? vec3{red} : vec3{red, take_finite(text), take_finite(text)};
        };
        return value(key, parse).value_or(vec3{fallback});
    }

    /// `factor` times the map, or `factor` alone where there is none.
    InputSource mapped(const vec3& factor, std::string_view key, bool is_color) const {
        const std::optional<MapOptions> map = value(key, parse_map_options);
        if (!map || map->file.empty()) return {factor};
        Texture texture{bitmaps_.from_file(map->file, given_.file.parent_path()), is_color};
        texture.transform = flip_v(glm::mat3x2{vec2{map->scale.x, 0}, vec2{0, map->scale.y}, map->offset});
        if (map->clamp) texture.wrap_u = texture.wrap_v = Wrap::clamp;
        TexelPart part = is_color ? TexelPart::rgb : TexelPart::r;
        if (!is_color && map->channel == 'g') part = TexelPart::g;
        if (!is_color && map->channel == 'b') part = TexelPart::b;
        if (!is_color && map->channel == 'm') part = TexelPart::a;
        return {factor * map->gain, texture, part, factor * map->base};
    }

    /// A map takes the number's place.
    std::optional<InputSource> scalar(std::string_view key, std::string_view map_key) const {
        if (InputSource map = mapped(vec3{1}, map_key, false); has_bitmap(map)) return map;
        if (const auto constant = number(key)) return InputSource{vec3{*constant}};
        return std::nullopt;
    }

    InputSource diffuse() const {
        // Blender writes the colour that the map has replaced.
        if (!has("kd") || is_from_blender()) {
            if (InputSource map = mapped(vec3{1}, "map_kd", true); has_bitmap(map)) return map;
        }
        return mapped(color("kd", 0.5f), "map_kd", true);
    }

    /// `d` wins. MeshLab and others write `Tr 1` for opaque, and nobody means a material to be invisible by it.
    float opacity() const {
        if (const auto dissolve = number("d")) return *dissolve;
        const float transparency = number("tr").value_or(0);
        return transparency < 1 ? 1 - transparency : 1;
    }

    void read_physical(ClassicMaterial& classic) const {
        classic.roughness = scalar("pr", "map_pr");
        classic.metallic = scalar("pm", "map_pm");
        if (!is_from_new_blender()) {
            if (has("map_ns")) source_.ignore("map_Ns");
            if (has("refl")) source_.ignore("reflection maps");
            return;
        }
        if (!classic.roughness) classic.roughness = scalar("", "map_ns");
        if (!classic.roughness && has("ns")) {
            classic.roughness = InputSource{vec3{1 - std::sqrt(std::clamp(classic.shininess / 1000, 0.0f, 1.0f))}};
        }
        if (!classic.metallic) classic.metallic = scalar(classic.is_mirror ? "ka" : "", "refl");
    }

    ClassicMaterial classic() const {
        ClassicMaterial classic{given_.name, diffuse()};
        // Illumination models 0 and 1 have no highlight, 3, 5 and 8 are mirrors, and 6 and 7 refract.
        const float model = number("illum").value_or(2);
        if (model >= 2) classic.specular = mapped(color("ks", 0), "map_ks", true);
        classic.is_mirror = model == 3 || model == 5 || model == 8;
        if (model == 6 || model == 7) {
            const vec3 filter = color("tf", 1);
            classic.glass_color = max_component(filter) > 0 ? filter : vec3{1};
        }
        classic.emission = mapped(color("ke", 0), "map_ke", true);
        classic.opacity = mapped(vec3{opacity()}, "map_d", false);
        classic.shininess = number("ns").value_or(0);
        classic.ior = number("ni").value_or(0);
        read_physical(classic);
        const std::string_view relief = has("norm") ? "norm" : "bump";
        (has("norm") ? classic.normal_map : classic.bump_map) = mapped(vec3{1}, relief, false).texture;
        classic.bump_strength = value(relief, parse_map_options).value_or(MapOptions{}).bump_strength;
        return classic;
    }

    const Definition& given_;
    SourceFile& source_;
    BitmapLoader& bitmaps_;
};

} // namespace

void Library::read(const std::filesystem::path& path) {
    std::string bytes = source_.read(path);
    within(path.filename().string(), [&] {
        const std::string text = decode_text(std::move(bytes));
        constexpr std::size_t exporter_length = 20;
        Definition* current = nullptr;
        for_each_statement(text, [&](const Statement& statement) {
            if (statement.key == "newmtl") {
                const std::string name = utf8_name(statement.rest);
                const auto [entry, is_new] =
                    definitions_.try_emplace(name, Definition{name, path, text.substr(0, exporter_length)});
                current = is_new ? &entry->second : nullptr;
                by_lower_case_.try_emplace(lower_case(name), &entry->second);
            } else if (current != nullptr && !statement.rest.empty()) {
                current->values[usual_spelling(statement.key)] = {std::string{statement.rest}, statement.line};
            }
        });
    });
}

std::optional<Material> Library::make(const std::string& name) const {
    const auto loose = by_lower_case_.find(lower_case(name));
    if (loose == by_lower_case_.end()) return std::nullopt;
    const auto exact = definitions_.find(name);
    return MaterialReader{exact != definitions_.end() ? exact->second : *loose->second, source_, bitmaps_}.read();
}

} // namespace angara::engine::obj
