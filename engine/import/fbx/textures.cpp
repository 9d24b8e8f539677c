#include "import/fbx/textures.h"

#include <algorithm>
#include <cmath>

extern "C" {
#include <b64/cdecode.h>
}

#include "import/classic_material.h"
#include "import/text_encoding.h"

namespace angara::engine::fbx {
namespace {

/// The relative one first. A texture and a clip spell the other differently.
std::vector<std::string_view> file_names(const Object& object) {
    std::vector<std::string_view> names;
    for (const char* key : {"RelativeFilename", "FileName", "Filename"}) {
        if (const std::string_view name = object.record[key].text(); !name.empty()) names.push_back(name);
    }
    return names;
}

/// Text has it in pieces of Base64.
std::string embedded_bytes(const Record& content, bool is_binary) {
    std::string bytes;
    for (const Value& piece : content.values) {
        if (is_binary) {
            bytes += piece.bytes;
            continue;
        }
        const std::size_t start = bytes.size(), length = std::min<std::size_t>(piece.bytes.size(), INT32_MAX);
        bytes.resize(start + length + 1);
        base64_decodestate state{};
        base64_init_decodestate(&state);
        bytes.resize(start + base64_decode_block(piece.bytes.data(), static_cast<int>(length), &bytes[start], &state));
    }
    return bytes;
}

glm::mat3x2 read_transform(const Object& texture, bool is_from_blender) {
    const Properties& given = texture.properties;
    const auto pair = [&](const char* name, const char* older, double fallback) {
        const Record& record = texture.record[older];
        return vec2{given.vector(name, {record.real(0, fallback), record.real(1, fallback), 0})};
    };
    vec2 scale = pair("Scaling", "ModelUVScaling", 1);
    auto angle = static_cast<float>(glm::radians(given.vector("Rotation", dvec3{0}).z));
    // Blender writes the inverses of these two.
    if (is_from_blender && scale.x != 0 && scale.y != 0) std::tie(scale, angle) = std::pair{1.0f / scale, -angle};

    const glm::mat2 turn{std::cos(angle), std::sin(angle), -std::sin(angle), std::cos(angle)};
    const vec2 pivot = pair("TextureRotationPivot", "", 0), scaling_pivot = pair("TextureScalingPivot", "", 0);
    glm::mat3x2 matrix{turn[0] * scale.x, turn[1] * scale.y,
                       pair("Translation", "ModelUVTranslation", 0) + pivot +
                           turn * ((1.0f - scale) * scaling_pivot - pivot)};
    if (given.integer("UVSwap", 0) != 0) std::swap(matrix[0], matrix[1]);
    return flip_v(matrix);
}

bool is_texture(const Object::Link& link) {
    return link.object->kind() == "Texture" || link.object->kind() == "LayeredTexture";
}

} // namespace

Textures::Textures(const Document& document, SourceFile& source, BitmapLoader& bitmaps)
    : document_(document), source_(source), bitmaps_(bitmaps) {
    for (const Object& clip : document.objects()) {
        const Record& content = clip.record["Content"];
        if (clip.kind() != "Video" || content.text().empty()) continue;
        for (const std::string_view name : file_names(clip)) contents_.try_emplace(name, &content);
    }
}

/// Layered textures, and nodes such as 3ds Max's Normal Bump, have pictures below them. The first counts.
const Object* Textures::find_picture(const Object& material, std::string_view property) {
    const auto link = std::ranges::find_if(
        material.inputs, [&](const Object::Link& input) { return input.property == property && is_texture(input); });
    if (link == material.inputs.end()) return nullptr;
    const Object* texture = link->object;
    constexpr int deepest = 8;
    for (int depth = 0; depth < deepest; ++depth) {
        const std::vector<Object::Link>& inputs = texture->inputs;
        document_.budget().reserve(inputs.size(), 1);
        const auto below = std::ranges::find_if(inputs, is_texture);
        if (std::ranges::count_if(inputs, is_texture) > 1) source_.ignore("all but the first layer of textures");
        if (!file_names(*texture).empty() || texture->input("Video", "") != nullptr) return texture;
        if (below == inputs.end()) break;
        texture = below->object;
    }
    source_.ignore("procedural textures");
    return nullptr;
}

std::shared_ptr<const Bitmap> Textures::load(const Object& texture) {
    std::vector<std::string_view> names = file_names(texture);
    const Record* content = nullptr;
    if (const Object* clip = texture.input("Video", "")) {
        std::ranges::copy(file_names(*clip), std::back_inserter(names));
        if (!clip->record["Content"].text().empty()) content = &clip->record["Content"];
    }
    for (const std::string_view name : names) {
        if (content == nullptr && contents_.contains(name)) content = contents_.at(name);
    }
    if (content != nullptr) {
        std::shared_ptr<const Bitmap>& bitmap = decoded_[content];
        if (!bitmap) {
            bitmap = bitmaps_.from_bytes(names.empty() ? texture.name : utf8_name(names[0]),
                                         embedded_bytes(*content, document_.file().is_binary));
        }
        return bitmap;
    }
    if (names.empty()) return nullptr;
    const auto found = std::ranges::find_if(
        names, [&](std::string_view name) { return locate_in_any_encoding(source_, name).has_value(); });
    return bitmaps_.from_file(std::string{found != names.end() ? *found : names[0]});
}

std::optional<Texture> Textures::read(const Object& material, std::string_view property, bool is_color,
                                      std::span<const std::string_view> uv_sets) {
    const Object* picture = find_picture(material, property);
    if (picture == nullptr) return std::nullopt;
    const Properties& given = picture->properties;
    const auto wrap = [&](const char* name) { return given.integer(name, 0) == 1 ? Wrap::clamp : Wrap::repeat; };
    const auto named = std::ranges::find(uv_sets, given.text("UVSet"));
    const std::ptrdiff_t uv_set = named != uv_sets.end() ? named - uv_sets.begin() : 0;
    if (uv_set > 1) source_.ignore("UV sets beyond the second");
    return Texture{load(*picture),      is_color,
                   uv_set == 1 ? 1 : 0, read_transform(*picture, document_.is_from_blender()),
                   wrap("WrapModeU"),   wrap("WrapModeV")};
}

} // namespace angara::engine::fbx
