#include "unit/property/writers.h"

#include <numbers>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace angara::test {
namespace {

using namespace engine;
using nlohmann::json;

json list(const vec3& v) { return {v.x, v.y, v.z}; }
vec3 color(const Material& material, Input input) { return material.source(input).factor; }
float number(const Material& material, Input input) { return color(material, input).x; }

class GltfWriter {
public:
    explicit GltfWriter(Dice& dice) : dice_(dice) {}

    std::filesystem::path write(const Scene& scene, const Scratch& folder) {
        for (const Material& material : scene.materials) add_material(material);
        for (const Mesh& mesh : scene.meshes) {
            json primitives;
            for (const MeshPart& part : mesh.parts) primitives.push_back(primitive(part));
            file_["meshes"].push_back({{"primitives", primitives}});
        }
        for (const Light& light : scene.lights)
            file_["extensions"][lamps]["lights"].push_back({{"type", "point"}, {"color", list(emission_of(light))}});
        file_["cameras"][0] = {{"type", "perspective"}, {"perspective", {{"yfov", to_radians(scene.cameras[0].fov)}}}};
        for (const Node& node : scene.nodes) add_node(node);
        file_["buffers"][0] = {{"uri", "model.bin"}, {"byteLength", bytes_.size()}};
        folder.write("model.bin", bytes_);
        return folder.write("model.gltf", file_.dump());
    }

private:
    static constexpr const char* lamps = "KHR_lights_punctual";

    void add_material(const Material& material) {
        json base = list(color(material, Input::base_color));
        base.push_back(number(material, Input::opacity));
        file_["materials"].push_back({{"alphaMode", material.alpha_mode == AlphaMode::blend ? "BLEND" : "OPAQUE"},
                                      {"emissiveFactor", list(color(material, Input::emission))},
                                      {"pbrMetallicRoughness",
                                       {{"baseColorFactor", base},
                                        {"roughnessFactor", number(material, Input::roughness)},
                                        {"metallicFactor", number(material, Input::metallic)}}}});
    }

    /// Stores the first `size` bytes of each value, `stride` apart.
    template <typename Value>
    std::size_t accessor(const std::vector<Value>& values, std::size_t size, std::size_t stride, const char* type,
                         int component) {
        const std::size_t start = bytes_.size(), offset = 4 * dice_.below(3);
        bytes_.append(offset, '?');
        for (const Value& value : values)
            bytes_.append(reinterpret_cast<const char*>(&value), size).append(stride - size, '?');
        json view{{"buffer", 0}, {"byteOffset", start}, {"byteLength", bytes_.size() - start}};
        if (stride > size) view["byteStride"] = stride;
        bytes_.append(-bytes_.size() % 4, '?');
        file_["accessors"].push_back({{"bufferView", file_["bufferViews"].size()},
                                      {"byteOffset", offset},
                                      {"count", values.size()},
                                      {"type", type},
                                      {"componentType", component}});
        file_["bufferViews"].push_back(view);
        return file_["accessors"].size() - 1;
    }

    json primitive(const MeshPart& part) {
        const Geometry& geometry = *part.geometry;
        std::vector<std::uint32_t> indices;
        for (const uvec3& corners : geometry.triangles)
            indices.insert(indices.end(), {corners.x, corners.y, corners.z});
        const std::uint32_t width = dice_.below(3), gap = 4 * dice_.below(3);
        json result{{"material", part.material.value()}};
        result["indices"] = accessor(indices, 1U << width, 1U << width, "SCALAR", 5121 + 2 * static_cast<int>(width));
        result["attributes"]["POSITION"] = accessor(geometry.positions, 12, 12 + gap, "VEC3", 5126);
        result["attributes"]["TEXCOORD_0"] = accessor(geometry.uvs[0], 8, 8 + gap, "VEC2", 5126);
        return result;
    }

    void add_node(const Node& node) {
        json written{{"name", node.name}};
        for (int i = 0; i < 16; ++i) written["matrix"].push_back(node.transform[i / 4][i % 4]);
        if (node.mesh) written["mesh"] = *node.mesh;
        if (node.camera) written["camera"] = *node.camera;
        if (node.light) written["extensions"][lamps]["light"] = *node.light;
        const std::size_t index = file_["nodes"].size();
        file_["nodes"].push_back(written);
        (node.parent ? file_["nodes"][*node.parent]["children"] : file_["scenes"][0]["nodes"]).push_back(index);
    }

    Dice& dice_;
    json file_{{"asset", {{"version", "2.0"}}}};
    std::string bytes_;
};

class ObjWriter {
public:
    explicit ObjWriter(Dice& dice) : dice_(dice), end_(dice.one_in(2) ? "\n" : " \r\n") {}

    const std::string& text() const { return text_; }

    template <typename... Words>
    void line(std::string_view keyword, const Words&... words) {
        text_ += keyword;
        ((text_ += fmt::format("{}{}", dice_.one_in(8) ? " \t" : " ", words)), ...);
        text_ += end_;
    }

    void add(const Geometry& geometry, const dmat4& transform) {
        for (std::size_t i = 0; i < geometry.positions.size(); ++i) {
            const vec3 point = transform_point(transform, geometry.positions[i]);
            line("v", point.x, point.y, point.z);
            line("vt", geometry.uvs[0][i].x, 1 - geometry.uvs[0][i].y);
        }
        const auto count = static_cast<std::int64_t>(geometry.positions.size());
        const std::int64_t first = dice_.one_in(2) ? vertices_ + 1 : -count;
        const auto corner = [&](std::uint32_t index) { return fmt::format("{0}/{0}", first + index); };
        for (const uvec3& corners : geometry.triangles)
            line("f", corner(corners.x), corner(corners.y), corner(corners.z));
        vertices_ += count;
    }

private:
    Dice& dice_;
    std::string end_, text_;
    std::int64_t vertices_ = 0;
};

json scene_file_object(const Scene& scene, std::uint32_t index) {
    const Node& node = scene.nodes[index];
    json object{{"name", node.name}, {"children", json::array()}};
    for (int i = 0; i < 12; ++i) object["matrix"][i / 4].push_back(node.transform[i % 4][i / 4]);
    if (node.camera) object["camera"]["fov"] = scene.cameras[*node.camera].fov;
    if (node.light) object["light"] = {{"type", "point"}, {"color", list(emission_of(scene.lights[*node.light]))}};
    for (std::size_t i = 0; node.mesh && i < scene.meshes[*node.mesh].parts.size(); ++i) {
        const Mesh& mesh = scene.meshes[*node.mesh];
        object["children"].push_back({{"model", fmt::format("{}-{}.obj", mesh.name, i)},
                                      {"material", scene.materials[mesh.parts[i].material.value()].name}});
    }
    for (std::uint32_t child = 0; child < scene.nodes.size(); ++child) {
        if (scene.nodes[child].parent == index) object["children"].push_back(scene_file_object(scene, child));
    }
    return object;
}

} // namespace

std::filesystem::path write_gltf(const Scene& scene, const Scratch& folder, Dice& dice) {
    return GltfWriter{dice}.write(scene, folder);
}

std::filesystem::path write_obj(const Scene& scene, const Scratch& folder, Dice& dice) {
    ObjWriter library{dice}, model{dice};
    for (const Material& material : scene.materials) {
        const vec3 base = color(material, Input::base_color), glow = color(material, Input::emission);
        library.line("newmtl", material.name);
        library.line("Kd", base.r, base.g, base.b);
        library.line("Ke", glow.r, glow.g, glow.b);
        library.line("Pr", number(material, Input::roughness));
        library.line("Pm", number(material, Input::metallic));
        library.line("d", number(material, Input::opacity));
    }
    model.line("mtllib", "model.mtl");
    const std::vector<dmat4> world = world_transforms(scene);
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        if (!scene.nodes[i].mesh) continue;
        model.line("o", scene.nodes[i].name);
        for (const MeshPart& part : scene.meshes[*scene.nodes[i].mesh].parts) {
            model.line("usemtl", scene.materials[part.material.value()].name);
            model.add(*part.geometry, world[i]);
        }
    }
    folder.write("model.mtl", library.text());
    return folder.write("model.obj", model.text());
}

std::filesystem::path write_scene_file(const Scene& scene, const Scratch& folder, Dice& dice) {
    json file{{"version", 1}};
    for (const Material& material : scene.materials) {
        for (const auto& [input, source] : material.inputs) {
            const InputInfo& info = material_inputs.at(static_cast<std::size_t>(input));
            file["materials"][material.name][std::string{info.name}] =
                info.kind == InputKind::scalar ? json(source.factor.x) : list(source.factor);
        }
    }
    for (const Mesh& mesh : scene.meshes) {
        for (std::size_t i = 0; i < mesh.parts.size(); ++i) {
            ObjWriter model{dice};
            model.add(*mesh.parts[i].geometry, dmat4{1});
            folder.write(fmt::format("{}-{}.obj", mesh.name, i), model.text());
        }
    }
    for (std::uint32_t i = 0; i < scene.nodes.size(); ++i) {
        if (!scene.nodes[i].parent) file["objects"].push_back(scene_file_object(scene, i));
    }
    return folder.write("scene.json", file.dump(dice.one_in(2) ? 2 : -1));
}

} // namespace angara::test
