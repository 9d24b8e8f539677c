#pragma once

#include <nlohmann/json.hpp>

#include "importing.h"

namespace angara::test {

inline constexpr int signed_short = 5122, unsigned_byte = 5121, single = 5126;

/// A GLB file of one triangle, for a test to change.
struct Glb : Importing {
    using json = nlohmann::json;
    json file = json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"name": "Tap", "primitives": [{"attributes": {"POSITION": 0}}]}]})");
    std::string binary;

    Glb() { add<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}, "VEC3", 3); }

    json& primitive() { return file["meshes"][0]["primitives"][0]; }

    template <typename Value>
    std::size_t add_view(const std::vector<Value>& values) {
        const std::size_t size = values.size() * sizeof(Value);
        file["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", size}});
        binary.append(reinterpret_cast<const char*>(values.data()), size).append(-size % 4, '\0');
        return file["bufferViews"].size() - 1;
    }

    template <typename Value>
    std::size_t add(const std::vector<Value>& values, const char* type, int count, int component = single) {
        const std::size_t view = add_view(values);
        file["accessors"].push_back(
            {{"bufferView", view}, {"type", type}, {"count", count}, {"componentType", component}});
        return file["accessors"].size() - 1;
    }

    engine::Scene load() {
        file["buffers"][0]["byteLength"] = binary.size();
        std::string text = file.dump();
        text.append(-text.size() % 4, ' ');
        const auto word = [](std::uint32_t value) { return std::string{reinterpret_cast<const char*>(&value), 4}; };
        const std::string chunks = word(text.size()) + "JSON" + text + word(binary.size()) + "BIN" + '\0' + binary;
        return import_file("model.glb", "glTF" + word(2) + word(12 + chunks.size()) + chunks).scene;
    }

    engine::Material load_material(const char* text) {
        write_png("my map.png", {10, 20, 30, 40});
        file.merge_patch(json::parse(R"({"images": [{"uri": "my%20map.png"}, {"uri": "gone.png"}],
            "samplers": [{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}],
            "textures": [{"source": 0, "sampler": 0}, {"source": 1}]})"));
        file["materials"][0] = json::parse(text);
        primitive()["material"] = 0;
        return load().materials.at(0);
    }
};

} // namespace angara::test
