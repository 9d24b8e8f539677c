#include "import/gltf/document.h"

#include <algorithm>
#include <array>
#include <cstring>

#include <nlohmann/json.hpp>

#include "base/file.h"
#include "import/gltf/compression.h"

namespace angara::engine::gltf {
namespace {

constexpr std::array known_extensions{
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_materials_volume_scatter",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_xmp",
    "KHR_xmp_json_ld",
};

void check_version_and_extensions(const Json& root, SourceFile& source) {
    const Json version = root["asset"]["version"];
    if (!version.is_text() || !version.text().starts_with("2.")) version.refuse("only glTF 2 is supported");
    const auto is_known = [](const Json& name) {
        return std::find(known_extensions.begin(), known_extensions.end(), name.text()) != known_extensions.end();
    };
    for (const Json& name : root["extensionsRequired"].elements()) {
        if (is_known(name)) continue;
        fail(ErrorKind::input, "it requires the extension {}, which is not supported; export it without", name.text());
    }
    for (const Json& name : root["extensionsUsed"].elements()) {
        if (!is_known(name)) source.ignore(name.text());
    }
}

// Offsets in a GLB file, whose first chunk is the JSON.
constexpr std::size_t file_size_at = 8, json_size_at = 12, json_at = 20;

bool is_glb(std::string_view bytes) { return bytes.starts_with("glTF"); }

std::string_view json_text(std::string_view bytes) {
    if (!is_glb(bytes)) return bytes;
    const auto word = [&](std::size_t offset) {
        std::uint32_t value = 0;
        std::memcpy(&value, &bytes[offset], sizeof value);
        return value;
    };
    if (bytes.size() < json_at || word(file_size_at) > bytes.size() || word(json_size_at) > bytes.size() - json_at) {
        fail(ErrorKind::input, "the file is cut short at {} bytes", bytes.size());
    }
    return bytes.substr(json_at, word(json_size_at));
}

std::string with_json_text(std::string bytes, std::string text) {
    if (!is_glb(bytes)) return text;
    text.append(-text.size() % 4, ' ');
    bytes.replace(json_at, json_text(bytes).size(), text);
    const auto set_word = [&](std::size_t offset, std::uint32_t value) {
        std::memcpy(&bytes[offset], &value, sizeof value);
    };
    set_word(file_size_at, bytes.size());
    set_word(json_size_at, text.size());
    return bytes;
}

/// tinygltf rejects the data-less buffers of meshopt and the data-less indices of Draco. Returns the JSON without
/// them, if it has any.
std::optional<std::string> hide_placeholders(const Document& document) {
    auto patch = nlohmann::json::array();
    const auto set = [&](const std::string& path, const nlohmann::json& value) {
        patch.push_back({{"op", "add"}, {"path", path}, {"value", value}});
    };
    const Json buffers = document.json["buffers"], meshes = document.json["meshes"];
    for (std::size_t b = 0; b < buffers.size(); ++b) {
        if (!buffers.element(b)["extensions"][meshopt_extension]["fallback"].boolean(false)) continue;
        set(fmt::format("/buffers/{}/uri", b), "data:application/octet-stream;base64,AA==");
        set(fmt::format("/buffers/{}/byteLength", b), 1);
    }
    for (std::size_t m = 0; m < meshes.size(); ++m) {
        const Json primitives = meshes.element(m)["primitives"];
        for (std::size_t p = 0; p < primitives.size(); ++p) {
            if (!primitives.element(p)["extensions"][draco_extension]) continue;
            set(fmt::format("/meshes/{}/primitives/{}/indices", m, p), -1);
        }
    }
    if (patch.empty()) return std::nullopt;
    return document.json_storage->patch(patch).dump();
}

tinygltf::FsCallbacks file_access(SourceFile& source) {
    tinygltf::FsCallbacks callbacks{};
    callbacks.user_data = &source;
    callbacks.ExpandFilePath = [](const std::string& name, void*) { return name; };
    callbacks.FileExists = [](const std::string& name, void* file) {
        return static_cast<SourceFile*>(file)->locate(name).has_value();
    };
    callbacks.ReadWholeFile = [](std::vector<unsigned char>* out, std::string*, const std::string& name, void* file) {
        const auto path = static_cast<SourceFile*>(file)->locate(name);
        const std::string bytes = path ? read_file(*path) : "";
        out->assign(bytes.begin(), bytes.end());
        return path.has_value();
    };
    return callbacks;
}

/// Leaves decoding until an image proves to be used. The range of one in a buffer view is not checked yet.
bool keep_encoded(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/,
                  int /*width*/, int /*height*/, const unsigned char* bytes, int size, void* /*context*/) {
    if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
    return true;
}

tinygltf::Model parse_model(const std::string& bytes, SourceFile& source) {
    if (bytes.size() > std::numeric_limits<std::uint32_t>::max()) fail(ErrorKind::input, "the file is past 4 GiB");
    tinygltf::TinyGLTF loader;
    loader.SetFsCallbacks(file_access(source));
    loader.SetImageLoader(keep_encoded, nullptr);
    tinygltf::Model model;
    std::string error, warning;
    bool loaded = false;
    try {
        const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
        loaded = is_glb(bytes) ? loader.LoadBinaryFromMemory(&model, &error, &warning, data, bytes.size())
                               : loader.LoadASCIIFromString(&model, &error, &warning, bytes.data(), bytes.size(), "");
    } catch (const std::out_of_range&) {
        error = "a buffer is empty";
    }
    if (!loaded) fail(ErrorKind::input, "not valid glTF: {:.200}", error.substr(0, error.find('\n')));
    return model;
}

} // namespace

Document load_document(SourceFile& source) {
    std::string bytes = read_file(source.path());
    Document document;
    document.json_storage = std::make_shared<const nlohmann::json>(parse_json(json_text(bytes)));
    document.json = Json{*document.json_storage};
    check_version_and_extensions(document.json, source);
    if (auto text = hide_placeholders(document)) bytes = with_json_text(std::move(bytes), std::move(*text));
    document.model = parse_model(bytes, source);
    decompress(document);
    return document;
}

std::string_view buffer_bytes(const tinygltf::Model& model, int buffer, std::size_t offset, std::size_t size) {
    const std::vector<unsigned char>& data = item(model.buffers, buffer, "buffer").data;
    if (offset > data.size() || size > data.size() - offset) {
        fail(ErrorKind::input, "{} bytes at offset {} are past the {} of buffer {}", size, offset, data.size(), buffer);
    }
    return {reinterpret_cast<const char*>(data.data()) + offset, size};
}

std::string_view view_bytes(const tinygltf::Model& model, int view) {
    const tinygltf::BufferView& range = item(model.bufferViews, view, "buffer view");
    return buffer_bytes(model, range.buffer, range.byteOffset, range.byteLength);
}

} // namespace angara::engine::gltf
