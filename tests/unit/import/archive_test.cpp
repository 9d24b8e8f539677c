// Archives that were damaged or written by other programs. tests/unit/property has the round trips.
#include <cstring>

#include <catch2/catch.hpp>

#include "base/file.h"
#include "import/archive/archive.h"
#include "import/archive/zip.h"
#include "scene/pose.h"
#include "unit/import/importing.h"

namespace angara::engine {

using namespace angara::test;
using Catch::Contains;

namespace {

using Entries = std::vector<std::pair<std::string, std::string>>;

std::string zip_of(const Entries& entries) {
    ZipWriter zip;
    for (const auto& [name, bytes] : entries) zip.add(name, bytes);
    return zip.finish();
}

template <typename Value>
std::string bytes_of(const std::vector<Value>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

/// An archive with one triangle in arrays.bin, and these members of scene.json.
std::string archive_with(const std::string& members, Entries others = {}) {
    others.emplace_back("arrays.bin", bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 2, 0}) + bytes_of<int>({0, 1, 2}) +
                                          bytes_of<float>({0, 2, 0, 0, 0, 4, 6, 8}) + std::string(400, '\0'));
    others.emplace_back("scene.json", "{\"version\": 1, " + members + "}");
    return zip_of(others);
}

const std::string triangle = R"(
    "geometries": [{"positions": {"offset": 0, "count": 3}, "triangles": {"offset": 36, "count": 1}}],
    "meshes": [{"parts": [{"geometry": 0}]}], "nodes": [{"name": "sail", "mesh": 0}])";

/// The triangle, with one track that leads from (0, 0, 0) to (4, 6, 8) in two seconds.
std::string rigged(const std::string& members) {
    return triangle +
           R"(, "rig": {"tracks": [{"times": {"offset": 48, "count": 2}, "values": {"offset": 56, "count": 6},
                                               "interpolation": "linear"}], )" +
           members + "}";
}

std::string animated(const std::string& channel) {
    return rigged(R"("placements": [{"node": 0}], "animations": [{"channels": [)" + channel + "]}]");
}

std::string textured(const std::string& name) {
    return R"("materials": [{"material": {"base_color": {"texture": ")" + name + "\"}}}]";
}

/// Changes a number in the directory's record of the first entry.
std::string with_record_field(std::string zip, std::size_t offset, std::uint32_t value) {
    std::memcpy(&zip[zip.find("PK\1\2") + offset], &value, sizeof value);
    return zip;
}

} // namespace

TEST_CASE_METHOD(Importing, "an archive that follows the manual gives its mesh, its PNG texture and its animation") {
    write_png("red.png", {255, 0, 0});
    const std::string members =
        animated(R"({"property": "translation", "target": 0, "track": 0})") + "," + textured("maps/red.png");
    const ImportedScene imported =
        import_file("a.angara", archive_with(members, {{"maps/red.png", read_file(scratch / "red.png")}}));
    CHECK(areas_of(first_geometry(imported.scene)) == std::vector{vec3{0, 0, 1}});
    CHECK(imported.scene.materials.at(0).source(Input::base_color).texture.value().bitmap->texel(0, 0) ==
          vec4{1, 0, 0, 1});
    CHECK(pose_scene(imported.scene, 1).nodes[0].transform[3] == glm::dvec4{2, 3, 4, 1});
    CHECK(imported.files == std::vector{scratch / "a.angara"});
    CHECK(messages.empty());
}

TEST_CASE_METHOD(Importing, "an archive reads no file outside itself") {
    write_png("red.png", {255, 0, 0});
    for (const std::string& name : std::vector<std::string>{"red.png", "../red.png", scratch / "red.png"}) {
        CHECK_THROWS_WITH(import_file("a.angara", archive_with(textured(name))), Contains("the archive has no"));
        CHECK_THROWS_WITH(import_file("a.angara", archive_with(R"("sky": {"map": ")" + name + "\"}")),
                          Contains("the archive has no"));
    }
    for (const char* name : {"../a", "images/../../a", "/a", "..\\a"})
        CHECK_THROWS_WITH(import_file("a.angara", archive_with(triangle, {{name, ""}})), Contains("not a plain path"));

    options.confine = scratch.write("inner/other", "").parent_path();
    CHECK_THROWS_WITH(import_file("a.angara", archive_with(triangle)), Contains("confined"));
}

TEST_CASE_METHOD(Importing, "a damaged ZIP file, or one that claims vast sizes, is refused") {
    const std::string whole = archive_with(triangle);
    constexpr std::size_t checksum = 16, unpacked_size = 24;
    const auto refuses = [&](const std::string& bytes, const char* reason) {
        CHECK_THROWS_WITH(import_file("a.angara", bytes), Contains("a.angara: ") && Contains(reason));
    };
    refuses("", "no ZIP file");
    refuses(whole.substr(0, whole.size() - 30), "cut short");
    refuses(with_record_field(whole, checksum, 1), "\"arrays.bin\" is damaged");
    refuses(with_record_field(whole, unpacked_size, 4000000000), "cannot hold the sizes");
    refuses(archive_with(triangle, {{"scene.json", "{}"}}), "twice");
    refuses(zip_of({{"other", "{}"}}), "no \"scene.json\"");
    refuses(zip_of({{"scene.json", R"({"version": 2, "curves": []})"}}), "up to version 1");

    // Wherever a bit flips, the scene is refused or stays as it was.
    for (std::size_t i = 0; i < whole.size(); ++i) {
        std::string flipped = whole;
        flipped[i] ^= 4;
        try {
            const ImportedScene imported = decode_archive(flipped, {"a.angara", {}});
            CHECK(areas_of(first_geometry(imported.scene)) == std::vector{vec3{0, 0, 1}});
        } catch (const angara::Error& error) {
            CHECK(error.kind() == angara::ErrorKind::input);
        }
    }
}

TEST_CASE_METHOD(Importing, "indices and sizes in an archive are checked") {
    const std::string skinned = R"("deformables": [{"rest": 0, "influences": [
        {"joints": {"offset": 36, "count": 3}, "weights": {"offset": 36, "count": 3}}]}], )";
    const std::vector<std::pair<std::string, std::string>> cases{
        {R"("geometries": [{"positions": {"offset": 470, "count": 1}}])", "positions.count"},
        {R"("geometries": [{"positions": {"offset": 0, "count": 30}, "normals": {"offset": 0, "count": 30}}])",
         "overlap"},
        {R"("geometries": [{"triangles": {"offset": 36, "count": 1}}])", "past its 0 vertices"},
        {R"("meshes": [{"parts": [{"geometry": 0}]}])", "parts[0].geometry: index 0 is past"},
        {R"("nodes": [{"parent": 0}])", "nodes[0].parent"},
        {triangle + R"(, "view": 0)", "has no camera"},
        {animated(R"({"property": "rotation", "target": 0, "track": 0})"), "do not fit"},
        {animated(R"({"property": "fov", "target": 0, "track": 0})"), "no camera"},
        {animated(R"({"property": "input", "input": "ior", "target": 0, "track": 0})"), "target: index 0 is past"},
        {rigged(R"("animations": [{"channels": [{"property": "scale", "target": 0, "track": 0}]}])"), "placements"},
        {rigged(R"("deformables": [{"rest": 0, "targets": [{"positions": {"offset": 0, "count": 2}}]}])"),
         "3 vertices"},
        {rigged(R"("deformers": [{"node": 0}])"), "one for each part"},
        {rigged(skinned + R"("deformers": [{"node": 0, "parts": [0], "joints": [0],
                                            "inverse_binds": {"offset": 80, "count": 1}}])"),
         "joints, and there are 1"},
    };
    for (const auto& [members, reason] : cases) {
        CAPTURE(members);
        CHECK_THROWS_WITH(import_file("a.angara", archive_with(members)), Contains(reason));
    }
    options.strict = true;
    const std::string short_bitmap = "ANGARABM" + bytes_of<int>({100, 100, 3, 1}) + "abc";
    CHECK_THROWS_WITH(import_file("a.angara", archive_with(textured("b"), {{"b", short_bitmap}})),
                      Contains("calls for 30000"));
}

TEST_CASE_METHOD(Importing, "a scene that an archive cannot hold leaves the old file as it was") {
    const std::filesystem::path target = scratch.write("a.angara", "old");
    ImportedScene imported;
    SECTION("a name that is not UTF-8") { imported.scene.nodes.push_back({"\xff"}); }
    SECTION("a setting out of range") { imported.settings.samples = 0; }
    CHECK_THROWS_WITH(save_archive(target, imported), Contains("cannot save"));
    CHECK(read_file(target) == "old");
}

} // namespace angara::engine
