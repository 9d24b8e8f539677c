#include "import/gltf/textures.h"

#include "import/gltf/uri.h"

namespace angara::engine::gltf {
namespace {

// OpenGL's numbers.
constexpr std::size_t nearest = 9728, clamp_to_edge = 33071, mirrored_repeat = 33648;

Wrap read_wrap(const Json& mode) {
    switch (whole_number(mode, 0)) {
    case clamp_to_edge: return Wrap::clamp;
    case mirrored_repeat: return Wrap::mirror;
    default: return Wrap::repeat;
    }
}

glm::mat3x2 read_transform(const Json& transform) {
    return uv_transform(transform["scale"].vector<vec2>(vec2{1}), transform["rotation"].number(0),
                        transform["offset"].vector<vec2>(vec2{0}));
}

/// PNG and JPEG come first, since the other formats load a large module.
Json choose_image(const Document& document, const Json& texture) {
    Json plain = texture["source"];
    for (const char* extension : {"EXT_texture_webp", "MSFT_texture_dds"}) {
        Json image = texture["extensions"][extension]["source"];
        if (image && (!has_index(plain) || document.requires_extension(extension))) return image;
    }
    return plain;
}

} // namespace

Texture Textures::read(const Json& info, bool srgb) {
    const Json json = document_.item("textures", info["index"]);
    Texture texture{.srgb = srgb, .decode_first = true};
    if (const Json transform = info["extensions"]["KHR_texture_transform"]) {
        texture.transform = read_transform(transform);
    }
    const std::size_t uv_set =
        whole_number(info["extensions"]["KHR_texture_transform"]["texCoord"], whole_number(info["texCoord"], 0));
    if (uv_set > 1) {
        source_.ignore("textures on a third UV set");
        return texture;
    }
    texture.uv_set = static_cast<int>(uv_set);
    if (has_index(json["sampler"])) {
        const Json sampler = document_.item("samplers", json["sampler"]);
        texture.wrap_u = read_wrap(sampler["wrapS"]);
        texture.wrap_v = read_wrap(sampler["wrapT"]);
        if (whole_number(sampler["magFilter"], 0) == nearest) texture.filter = TextureFilter::nearest;
    }
    const Json image = choose_image(document_, json);
    if (!has_index(image)) {
        source_.ignore("textures without a PNG, JPEG, WebP or DDS image");
        return texture;
    }
    const auto [entry, is_new] = images_.try_emplace(whole_number(image));
    if (is_new) entry->second = load_image(image);
    texture.bitmap = entry->second;
    return texture;
}

std::shared_ptr<const Bitmap> Textures::load_image(const Json& reference) {
    const Json image = document_.item("images", reference);
    std::string name = name_of(image);
    if (name.empty()) name = fmt::format("image {}", whole_number(reference));
    if (has_index(image["bufferView"])) {
        const std::string_view bytes = document_.view(image["bufferView"]).bytes;
        document_.reserve(1, bytes.size());
        return loader_.from_bytes(name, std::string{bytes});
    }
    if (auto bytes = embedded_bytes(image["uri"])) return loader_.from_bytes(name, std::move(*bytes));
    return loader_.from_file(file_name(image["uri"], source_));
}

} // namespace angara::engine::gltf
