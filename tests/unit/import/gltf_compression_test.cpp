#include <catch2/catch.hpp>
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "glb.h"

using namespace angara::engine;
using namespace angara::test;
using Catch::Contains;
using nlohmann::json;

namespace {

using Bytes = std::vector<unsigned char>;

struct Meshopt : Glb {
    std::string extension = "EXT_meshopt_compression";

    /// Makes the last accessor's bytes the compressed form of `count` elements.
    json& mark_packed(const char* mode, int count, int stride, const char* filter = "NONE") {
        json& view = file["bufferViews"].back();
        json packed = view;
        packed.update({{"count", count}, {"byteStride", stride}, {"mode", mode}, {"filter", filter}});
        file["buffers"][1] = {{"byteLength", 4096}, {"extensions", {{extension, {{"fallback", true}}}}}};
        view = {{"buffer", 1}, {"byteLength", count * stride}, {"extensions", {{extension, packed}}}};
        if (packed["mode"] == "ATTRIBUTES") view["byteStride"] = stride;
        return view["extensions"][extension];
    }

    /// Three elements.
    template <typename Value>
    std::size_t add_packed(const std::vector<Value>& values, const char* type, int component, const char* filter) {
        const std::size_t stride = values.size() * sizeof(Value) / 3;
        Bytes packed(meshopt_encodeVertexBufferBound(3, stride));
        packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), values.data(), 3, stride));
        const std::size_t accessor = add(packed, type, 3, component);
        file["accessors"][accessor]["normalized"] = component != single;
        mark_packed("ATTRIBUTES", 3, static_cast<int>(stride), filter);
        return accessor;
    }
};

} // namespace

TEST_CASE_METHOD(Meshopt, "glTF: meshopt's attributes are decoded, through each filter") {
    extension = GENERATE("EXT_meshopt_compression", "KHR_meshopt_compression");
    json& attributes = primitive()["attributes"];
    const std::vector<vec3> positions{{1, 2, 3}, {4, 5, 6}, {7, 8, 10}};
    attributes["POSITION"] = add_packed(positions, "VEC3", single, "NONE");
    CHECK(first_geometry(load()).positions == positions);

    std::vector<std::uint32_t> exponential(9);
    meshopt_encodeFilterExp(exponential.data(), 3, 12, 16, &positions[0].x);
    attributes["POSITION"] = add_packed(exponential, "VEC3", single, "EXPONENTIAL");
    const std::vector<vec4> directions(3, {0, 0.6f, -0.8f, 0}), turns(3, {0, 0, 0.6f, 0.8f});
    std::vector<std::int16_t> shorts(12);
    meshopt_encodeFilterOct(shorts.data(), 3, 8, 16, &directions[0].x);
    attributes["NORMAL"] = add_packed(shorts, "VEC3", signed_short, "OCTAHEDRAL");
    meshopt_encodeFilterQuat(shorts.data(), 3, 8, 16, &turns[0].x);
    file["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["ROTATION"] =
        add_packed(shorts, "VEC4", signed_short, "QUATERNION");
    // From meshoptimizer 1.3's encoder; the second is (0.2, 0.4, 0.6, 0.8).
    attributes["COLOR_0"] =
        add_packed(Bytes{64, 127, 193, 255, 102, 205, 0, 230, 64, 129, 192, 128}, "VEC4", unsigned_byte, "COLOR");

    const Scene scene = load();
    CHECK(first_geometry(scene).positions == positions);
    CHECK(near(first_geometry(scene).normals.at(2), directions[0]));
    CHECK(near(transform_point(scene.nodes[0].instances.at(2), {1, 0, 0}), {0.28f, 0.96f, 0}));
    CHECK(glm::distance(first_geometry(scene).colors.at(1), vec4{0.2f, 0.4f, 0.6f, 0.8f}) < 1e-4f);
}

TEST_CASE_METHOD(Meshopt, "glTF: meshopt's triangles and indices are decoded") {
    const bool as_triangles = GENERATE(false, true);
    const std::vector<unsigned> indices{0, 1, 2, 2, 1, 0};
    Bytes packed(256);
    const auto encode = as_triangles ? meshopt_encodeIndexBuffer<unsigned> : meshopt_encodeIndexSequence<unsigned>;
    packed.resize(encode(packed.data(), packed.size(), indices.data(), indices.size()));
    primitive()["indices"] = add(packed, "SCALAR", 6, 5123);
    json& view = mark_packed(as_triangles ? "TRIANGLES" : "INDICES", 6, 2);
    CHECK(areas_of(first_geometry(load())) == std::vector<vec3>{{0, 0, 0.5f}, {0, 0, -0.5f}});

    view["count"] = 600;
    CHECK_THROWS_WITH(load(), Contains("bufferViews[1]") && Contains("damaged"));
}

TEST_CASE_METHOD(Meshopt, "glTF: version 1 of meshopt's attribute stream is decoded") {
    // From meshoptimizer 1.3's encoder at level 3, for the values below: two blocks, with deltas and exclusive ors.
    const std::string stream =
        "oVVEpkBVVVWAQAICIBACAggEAgIgAIACAAgAIACAAgAIACAAgAIACAAgAIACAAgAIACAAgAIACAAgAIACAAgAIACAAgAIACAQFVVVYBA"
        "AgIgEAICCAQCAiAAgAIACAAgAIACAAgAIACAAgAIACAAgAIACAAgAIACAAgAIACAAgAIACAAgAIACAAgAIBAVVVVgEACAiAQAgIIBAIC"
        "IACAAgAIACAAgAIACAAgAIACAAgAIACAAgAIACAAgAIACAAgAIACAAgAIACAAgAIACAAgEBVVVWAQAICIBACAggEAgIgAIACAAgAIACA"
        "AgAIACAAgAIACAAgAIACAAgAIACAAgAIACAAgAIACAAgAIACAAgAIACAUFBQRBAAAQCAAwgAAQBABwQAAQAgAwABAQAQDwAAAAAAAksE"
        "CN13ECDNW0CAtc8AAVUCBPtNCBDXvSBAS9WAAH8BAtVLBAi91xAgTftAgFXPAAG1AgRbzQgQd91QUFBEEAABAIADCAABAEAHBAABACAD"
        "AAEBABAPAAAAAAACSwQI3XcQIM1bQIC1zwABVQIE+00IENe9IEBL1YAAfwEC1UsECL3XECBN+0CAVc8AAbUCBFvNCBB33QAAAAAAGJyc"
        "wAA9PQYw2dl6eoABGxsMYLe3WFgAA/T0GMCVlTY2AAbS0jCAc3MUAQwUsLBgAFFRAxjt7Y6OwAAvLwYwy8tsbIABDQ0MYKmpSkpVZqYA"
        "CAQCAgAIBAICAAgEAgIACAQCAgAgAEsAIABLAAAD5uYAAAAAAAAAAAAAAAAAAAAAAAAAAAAAYjI=";
    constexpr unsigned count = 270;
    primitive()["attributes"]["POSITION"] = add(Bytes(4), "VEC3", count, 5125);
    json& view = mark_packed("ATTRIBUTES", count, 12);
    file["buffers"][2] = {{"uri", "data:;base64," + stream}, {"byteLength", 602}};
    view.update({{"buffer", 2}, {"byteOffset", 0}, {"byteLength", 602}});
    std::vector<vec3> expected(count);
    for (unsigned i = 0; i < count; ++i) {
        expected[i] = uvec3{i / 7 * 0x01010101, i / 9 * 300 * 0x10001, i % 11 == 0 ? i * 37 % 251 << 5 : 0};
    }
    CHECK(first_geometry(load()).positions == expected);

    view["byteLength"] = GENERATE(1, 30, 601);
    CHECK_THROWS_WITH(load(), Contains("damaged"));
}

TEST_CASE_METHOD(Glb, "glTF: Draco data is decoded") {
    const std::array<vec3, 3> corners{{{0, 0, 0}, {4, 0, 0}, {0, 3, 0}}};
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int id = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.SetAttributeValuesForFace(id, draco::FaceIndex{0}, corners.data(), &corners[1], &corners[2]);
    draco::EncoderBuffer packed;
    draco::Encoder encoder;
    encoder.SetEncodingMethod(GENERATE(draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING));
    REQUIRE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
    file["accessors"][0].erase("bufferView");
    file["accessors"][1] = {{"type", "SCALAR"}, {"count", 3}, {"componentType", unsigned_byte}};
    primitive()["indices"] = 1;
    json& extension = primitive()["extensions"]["KHR_draco_mesh_compression"];
    extension = {{"bufferView", add_view(*packed.buffer())}, {"attributes", {{"POSITION", id}}}};
    CHECK(areas_of(first_geometry(load())) == std::vector<vec3>{{0, 0, 6}});

    extension["attributes"]["POSITION"] = 7;
    CHECK_THROWS_WITH(load(), Contains("no such attribute"));
    extension["bufferView"] = 0;
    CHECK_THROWS_WITH(load(), Contains("damaged"));
}
