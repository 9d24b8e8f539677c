#include "import/gltf/textures.h"

#include <charconv>

namespace angara::engine::gltf {
namespace {

std::string percent_decoded(std::string_view uri) {
    std::string name;
    while (!uri.empty()) {
        unsigned char byte = 0;
        const bool is_escape = uri[0] == '%' && uri.size() >= 3 &&
                               std::from_chars(uri.data() + 1, uri.data() + 3, byte, 16).ptr == uri.data() + 3;
        name += is_escape ? static_cast<char>(byte) : uri[0];
        uri.remove_prefix(is_escape ? 3 : 1);
    }
    return name;
}

Wrap read_wrap(const Json& mode) {
    switch (whole_number(mode, TINYGLTF_TEXTURE_WRAP_REPEAT)) {
    case TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE: return Wrap::clamp;
    case TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT: return Wrap::mirror;
    default: return Wrap::repeat;
    }
}

glm::mat3x2 read_transform(const Json& transform) {
    return uv_transform(transform["scale"].vector<vec2>(vec2{1}), transform["rotation"].number(0),
                        transform["offset"].vector<vec2>(vec2{0}));
}

} // namespace

Texture Textures::read(const Json& info, bool srgb) {
    const Json json = document_.json["textures"].referred_to_by(info["index"]);
    Texture texture{nullptr, srgb};
    if (const Json transform = info["extensions"]["KHR_texture_transform"]) {
        texture.transform = read_transform(transform);
    }
    texture.uv_set =
        whole_number(info["extensions"]["KHR_texture_transform"]["texCoord"], whole_number(info["texCoord"], 0));
    if (texture.uv_set > 1) {
        source_.ignore("textures on a third UV set");
        return texture;
    }
    if (json["sampler"]) {
        const Json sampler = document_.json["samplers"].referred_to_by(json["sampler"]);
        texture.wrap_u = read_wrap(sampler["wrapS"]);
        texture.wrap_v = read_wrap(sampler["wrapT"]);
        if (whole_number(sampler["magFilter"], 0) == TINYGLTF_TEXTURE_FILTER_NEAREST) {
            texture.filter = TextureFilter::nearest;
        }
    }
    if (!json["source"]) {
        source_.ignore("textures without a PNG or JPEG source");
        return texture;
    }
    const int image = whole_number(json["source"]);
    if (!images_.contains(image)) images_[image] = load_image(image);
    texture.bitmap = images_[image];
    return texture;
}

std::shared_ptr<const Bitmap> Textures::load_image(int index) {
    const tinygltf::Image& image = item(document_.model.images, index, "image");
    const std::string name = image.name.empty() ? fmt::format("image {}", index) : image.name;
    if (image.bufferView >= 0)
        return loader_.from_bytes(name, std::string{view_bytes(document_.model, image.bufferView)});
    if (!image.image.empty()) return loader_.from_bytes(name, {image.image.begin(), image.image.end()});
    // Some exporters do not encode the name.
    const std::string decoded = percent_decoded(image.uri);
    return loader_.from_file(source_.locate(decoded) ? decoded : image.uri);
}

} // namespace angara::engine::gltf
