#include "import/gltf/document.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "import/gltf/meshopt.h"
#include "import/gltf/uri.h"

namespace angara::engine::gltf {
namespace {

constexpr std::array known_extensions{
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_materials_volume_scatter",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "MSFT_texture_dds",
};

bool is_known(const std::string& extension) {
    return std::find(known_extensions.begin(), known_extensions.end(), extension) != known_extensions.end();
}

void check_version(const Json& root) {
    const Json version = root["asset"]["version"], least = root["asset"]["minVersion"];
    if (!version.is_text() || !version.text().starts_with("2")) version.refuse("only glTF 2 is supported");
    if (least.text("2.0") != "2.0") least.refuse("only glTF 2.0 is supported");
}

/// Removes the nulls that some writers give for absent members, and notes unknown extensions that are not declared.
void tidy(nlohmann::json& value, SourceFile& source) {
    if (value.is_array()) {
        for (nlohmann::json& element : value) tidy(element, source);
    }
    if (!value.is_object()) return;
    for (auto member = value.begin(); member != value.end();) {
        if (member.key() != "extras") tidy(*member, source);
        if (member.key() == "extensions" && member->is_object()) {
            for (const auto& extension : member->items()) {
                if (!is_known(extension.key())) source.ignore(extension.key());
            }
        }
        member = member->is_null() ? value.erase(member) : std::next(member);
    }
}

struct Chunks {
    std::string_view json, binary;
};

Chunks split_glb(std::string_view bytes) {
    const std::size_t size = bytes.size();
    const auto expect = [&](std::size_t count, std::size_t available) {
        if (count > available) fail(ErrorKind::input, "the file is cut short at {} bytes", size);
    };
    const auto take = [&](std::size_t count) {
        expect(count, bytes.size());
        const std::string_view front = bytes.substr(0, count);
        bytes.remove_prefix(count);
        return front;
    };
    const auto word = [&] {
        std::uint32_t value = 0;
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
        return value;
    };
    take(4);
    if (const std::uint32_t version = word(); version != 2) {
        fail(ErrorKind::input, "it is a version {} file; only glTF 2 is supported", version);
    }
    const std::size_t stated_size = word();
    expect(stated_size, size);

    Chunks chunks;
    do {
        const std::size_t length = word();
        const std::string_view type = take(4), data = take(length);
        if (type == "JSON" && chunks.json.empty()) chunks.json = data;
        if (type.starts_with("BIN")) chunks.binary = data;
    } while (chunks.binary.empty() && size - bytes.size() + 8 <= stated_size);
    if (chunks.json.empty()) fail(ErrorKind::input, "the file has no JSON chunk");
    return chunks;
}

Json meshopt_extension(const Json& item) {
    const Json newer = item["extensions"]["KHR_meshopt_compression"];
    return newer ? newer : item["extensions"]["EXT_meshopt_compression"];
}

} // namespace

Document::Document(SourceFile& source) {
    const std::string_view bytes = keep(source.read());
    const Chunks chunks = bytes.starts_with("glTF") ? split_glb(bytes) : Chunks{bytes};
    bytes_read_ = bytes.size();
    nlohmann::json root = parse_json(chunks.json);
    tidy(root, source);
    root_ = std::make_shared<const nlohmann::json>(std::move(root));
    json_ = Json{*root_};
    check_version(json_);
    check_extensions(source);
    load_views(load_buffers(chunks.binary, source));
}

void Document::check_extensions(SourceFile& source) {
    for (const Json& entry : json_["extensionsRequired"].elements()) {
        const std::string name = entry.text();
        required_.insert(name);
        if (is_known(name)) continue;
        const bool is_for_textures = name == "KHR_texture_basisu" || name == "EXT_texture_avif";
        fail(ErrorKind::input, "it requires the extension {}, which is not supported; export it {}", name,
             is_for_textures ? "with PNG, JPEG or WebP textures" : "without");
    }
    for (const Json& name : json_["extensionsUsed"].elements()) {
        if (!is_known(name.text())) source.ignore(name.text());
        if (name.text() == "KHR_animation_pointer") has_animation_pointers_ = true;
    }
}

std::string_view Document::keep(std::string bytes) { return storage_.emplace_back(std::move(bytes)); }

std::vector<std::string_view> Document::load_buffers(std::string_view glb_buffer, SourceFile& source) {
    std::map<std::filesystem::path, std::string_view> files;
    const auto load = [&](const Json& uri) {
        if (auto bytes = embedded_bytes(uri)) return keep(std::move(*bytes));
        const std::string name = file_name(uri, source);
        const auto path = source.locate(name);
        if (!path) uri.refuse(fmt::format("cannot find \"{:.200}\"; put it beside the model", name));
        const auto [file, is_new] = files.try_emplace(path->lexically_normal());
        if (is_new) {
            file->second = keep(source.read(*path));
            bytes_read_ += file->second.size();
        }
        return file->second;
    };
    std::vector<std::string_view> buffers;
    for (const Json& buffer : json_["buffers"].elements()) {
        const Json uri = buffer["uri"];
        // Such a buffer stands for data that is stored compressed in another.
        if (meshopt_extension(buffer)["fallback"].boolean(false) || (!uri && !buffers.empty())) {
            buffers.emplace_back();
            continue;
        }
        const std::string_view bytes = uri ? load(uri) : glb_buffer;
        const std::size_t length = whole_number(buffer["byteLength"]);
        if (length > bytes.size() && (uri || !bytes.empty())) {
            buffer.refuse(fmt::format("its data is cut short at {} of {} bytes", bytes.size(), length));
        }
        buffers.push_back(bytes.substr(0, length));
    }
    return buffers;
}

void Document::load_views(const std::vector<std::string_view>& buffers) {
    const auto range = [&](const Json& json) {
        item("buffers", json["buffer"]);
        const std::size_t buffer = whole_number(json["buffer"]), size = buffers[buffer].size();
        const std::size_t offset = whole_number(json["byteOffset"], 0), length = whole_number(json["byteLength"]);
        if (offset + length > size) {
            json.refuse(
                fmt::format("{} bytes at offset {} are past the {} of buffer {}", length, offset, size, buffer));
        }
        return buffers[buffer].substr(offset, length);
    };
    for (const Json& view : json_["bufferViews"].elements()) {
        const Json packed = meshopt_extension(view);
        if (packed) reserve(whole_number(packed["count"]), whole_number(packed["byteStride"]));
        views_.push_back(
            {packed ? keep(decode_meshopt(packed, range(packed))) : range(view), whole_number(view["byteStride"], 0)});
    }
}

const BufferView& Document::view(const Json& reference) const {
    item("bufferViews", reference);
    return views_[whole_number(reference)];
}

void Document::reserve(std::uint64_t count, std::uint64_t bytes_each) const {
    // Generous, since Draco may store a triangle in less than a byte, and its decoder needs about 150 for one.
    constexpr std::uint64_t allowance = 256 << 20, best_ratio = 512;
    const std::uint64_t limit = allowance + best_ratio * bytes_read_;
    const bool is_too_large = bytes_each > 0 && count > limit / bytes_each;
    if ((reserved_ += is_too_large ? limit + 1 : count * bytes_each) <= limit) return;
    fail(ErrorKind::input, "its {} unpack to more than {}, which is the limit for that size", format_bytes(bytes_read_),
         format_bytes(limit));
}

} // namespace angara::engine::gltf
