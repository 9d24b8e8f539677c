#include "import/obj/mtl.h"

#include <algorithm>
#include <array>
#include <numbers>
#include <sstream>

#include <glm/gtc/type_ptr.hpp>
#include <tiny_obj_loader.h>

#include "base/file.h"
#include "image/letter_case.h"
#include "import/classic_material.h"
#include "import/obj/lines.h"

namespace angara::engine::obj {
namespace {

constexpr std::array<std::string_view, 22> mixed_case_keys{
    "Kd", "Ks",  "Ke",     "Kt",     "Tf",     "Ns",     "Ni",     "Tr",     "Pr",     "Pm",     "Ps",
    "Pc", "Pcr", "map_Kd", "map_Ks", "map_Ke", "map_Ns", "map_Pr", "map_Pm", "map_Ps", "map_Ka", "Ka"};

std::string usual_spelling(std::string_view key) {
    std::string lower = lower_case(std::string{key});
    for (const std::string_view known : mixed_case_keys) {
        if (lower_case(std::string{known}) == lower) return std::string{known};
    }
    return lower;
}

/// -s, -o and -t take one to three numbers, but tinyobjloader always takes three words, the file's name among them.
std::string pad_map_options(std::string_view text) {
    const auto is_number = [](std::string_view word) {
        return word.find_first_not_of("+-.0123456789eE") == std::string_view::npos;
    };
    const std::vector<std::string_view> words = split_words(text);
    std::string padded{text};
    for (std::size_t i = words.size(); i-- > 0;) {
        if (words[i] != "-s" && words[i] != "-o" && words[i] != "-t") continue;
        std::size_t last = i;
        while (last + 1 < words.size() && is_number(words[last + 1])) ++last;
        const std::size_t end = words[last].end() - text.begin();
        for (std::size_t count = last - i; count < 3; ++count) padded.insert(end, words[i] == "-s" ? " 1" : " 0");
    }
    return padded;
}

/// Rewrites the file into the forms that tinyobjloader reads rightly. It cannot tell a 0 from a missing key, so each
/// key gets a companion, which ends up among the unknown parameters.
std::string normalise(std::string_view text) {
    std::string out;
    for_each_line(text, [&](std::string_view given_key, std::string_view rest) {
        if (rest.empty()) return;
        const std::string key = usual_spelling(given_key);
        const bool is_grey = (key.starts_with('K') || key == "Tf") && split_words(rest).size() == 1;
        std::string value = key == "newmtl" ? std::string{rest} : pad_map_options(rest);
        if (is_grey) value = fmt::format("{0} {0} {0}", rest);
        out += fmt::format("{0} {1}\nhas_{0} 1\n", key, value);
    });
    return out;
}

class MaterialReader {
public:
    MaterialReader(const tinyobj::material_t& given, const std::filesystem::path& folder, BitmapLoader& bitmaps)
        : given_(given), folder_(folder), bitmaps_(bitmaps) {}

    Material read() const {
        Material material = to_material(classic());
        if (given_.sheen > 0 || has("map_Ps")) {
            set_texture(material, Input::sheen_color,
                        scalar(given_.sheen, given_.sheen_texname, given_.sheen_texopt, TexelPart::rgb));
            material.set(Input::sheen_roughness, 0.5f);
        }
        if (given_.clearcoat_thickness > 0) {
            material.set(Input::clearcoat, given_.clearcoat_thickness);
            material.set(Input::clearcoat_roughness, given_.clearcoat_roughness);
        }
        if (given_.anisotropy > 0) {
            material.set(Input::anisotropy, given_.anisotropy);
            material.set(Input::anisotropy_rotation, given_.anisotropy_rotation * 2 * std::numbers::pi_v<float>);
        }
        return material;
    }

private:
    bool has(const std::string& key) const { return given_.unknown_parameter.contains("has_" + key); }

    std::optional<Texture> texture(const std::string& name, const tinyobj::texture_option_t& options, bool srgb) const {
        if (name.empty()) return std::nullopt;
        Texture texture{bitmaps_.from_file(name, folder_), srgb};
        texture.transform = flip_v(
            glm::mat3x2{vec2{options.scale[0], 0}, vec2{0, options.scale[1]}, glm::make_vec2(options.origin_offset)});
        if (options.clamp) texture.wrap_u = texture.wrap_v = Wrap::clamp;
        return texture;
    }

    InputSource color(const float* rgb, const std::string& name, const tinyobj::texture_option_t& options) const {
        return {glm::make_vec3(rgb), texture(name, options, true)};
    }

    /// A map takes the number's place.
    InputSource scalar(float value, const std::string& name, const tinyobj::texture_option_t& options,
                       TexelPart part = TexelPart::r) const {
        if (options.imfchan == 'g') part = TexelPart::g;
        if (options.imfchan == 'b') part = TexelPart::b;
        const auto map = texture(name, options, false);
        return map && map->bitmap ? InputSource{vec3{1}, map, part} : InputSource{vec3{value}};
    }

    ClassicMaterial classic() const {
        ClassicMaterial classic{given_.name};
        classic.diffuse = color(given_.diffuse, given_.diffuse_texname, given_.diffuse_texopt);
        if (!has("Kd"))
            classic.diffuse.factor = vec3{classic.diffuse.texture && classic.diffuse.texture->bitmap ? 1 : 0.5f};
        // Illumination models 0 and 1 have no highlight, 3, 5 and 8 are mirrors, and 6 and 7 refract.
        const int model = has("illum") ? given_.illum : 2;
        if (model >= 2) classic.specular = color(given_.specular, given_.specular_texname, given_.specular_texopt);
        classic.is_mirror = model == 3 || model == 5 || model == 8;
        if (model == 6 || model == 7) {
            const vec3 filter = glm::make_vec3(given_.transmittance);
            classic.glass_color = max_component(filter) > 0 ? filter : vec3{1};
        }
        classic.emission = color(given_.emission, given_.emissive_texname, given_.emissive_texopt);
        classic.opacity = {vec3{given_.dissolve}, texture(given_.alpha_texname, given_.alpha_texopt, false),
                           TexelPart::r};
        classic.shininess = has("Ns") ? given_.shininess : 0;
        classic.ior = given_.ior;
        if (has("Pr") || has("map_Pr")) {
            classic.roughness =
                scalar(has("Pr") ? given_.roughness : 1, given_.roughness_texname, given_.roughness_texopt);
        }
        if (has("Pm") || has("map_Pm"))
            classic.metallic = scalar(given_.metallic, given_.metallic_texname, given_.metallic_texopt);
        classic.normal_map = texture(given_.normal_texname, given_.normal_texopt, false);
        classic.bump_map = texture(given_.bump_texname, given_.bump_texopt, false);
        classic.bump_strength = given_.bump_texopt.bump_multiplier;
        return classic;
    }

    const tinyobj::material_t& given_;
    const std::filesystem::path& folder_;
    BitmapLoader& bitmaps_;
};

} // namespace

void read_mtl(const std::filesystem::path& path, SourceFile& source, Library& library) {
    const std::string text = read_file(path);
    std::istringstream stream{within(path.filename().string(), [&] { return normalise(text); })};
    std::map<std::string, int> indices;
    std::vector<tinyobj::material_t> materials;
    tinyobj::LoadMtl(&indices, &materials, &stream, nullptr, nullptr);
    for (const tinyobj::material_t& given : materials) {
        if (!given.displacement_texname.empty()) source.ignore("displacement maps");
        if (!given.specular_highlight_texname.empty()) source.ignore("map_Ns");
        library.try_emplace(given.name, [given, folder = path.parent_path()](BitmapLoader& bitmaps) {
            return MaterialReader{given, folder, bitmaps}.read();
        });
    }
}

} // namespace angara::engine::obj
