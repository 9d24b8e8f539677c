// What an FBX file's objects mean. The expected values follow the FBX SDK's guide.
#include <bit>
#include <random>

#include <catch2/catch.hpp>
#include <glm/gtc/matrix_transform.hpp>

#include "fbx_text.h"
#include "placed.h"
#include "scene/lens.h"

namespace angara::engine {

using namespace angara::test;
using Catch::Contains;
using Names = std::set<std::string>;

namespace {

dmat4 moved(const dvec3& by) { return glm::translate(dmat4{1}, by); }
dmat4 scaled(const dvec3& by) { return glm::scale(dmat4{1}, by); }

dmat4 turned(const dvec3& degrees, std::string_view order = "XYZ") {
    dmat4 matrix{1};
    for (const char axis : order)
        matrix = glm::rotate(dmat4{1}, glm::radians(degrees[axis - 'X']), glm::dmat3{1}[axis - 'X']) * matrix;
    return matrix;
}

/// A node with every property of a transform.
struct Pivoted {
    dvec3 translation, rotation, scale, pre, post, rotation_offset, rotation_pivot, scaling_offset, scaling_pivot;
    dvec3 geometric_translation, geometric_rotation, geometric_scale;
    int order = 0, inheritance = 1;

    explicit Pivoted(std::mt19937& random) : order(static_cast<int>(random() % 6)) {
        const auto between = [&](double low, double high) {
            std::uniform_real_distribution<double> number{low, high};
            return dvec3{number(random), number(random), number(random)};
        };
        for (dvec3* offset :
             {&translation, &rotation_offset, &rotation_pivot, &scaling_offset, &scaling_pivot, &geometric_translation})
            *offset = between(-2, 2);
        for (dvec3* angles : {&rotation, &pre, &post, &geometric_rotation}) *angles = between(-180, 180);
        for (dvec3* factors : {&scale, &geometric_scale}) *factors = between(0.5, 2);
    }

    std::string properties() const {
        return prop("Lcl Translation", translation) + prop("Lcl Rotation", rotation) + prop("Lcl Scaling", scale) +
               prop("PreRotation", pre) + prop("PostRotation", post) + prop("RotationOffset", rotation_offset) +
               prop("RotationPivot", rotation_pivot) + prop("ScalingOffset", scaling_offset) +
               prop("ScalingPivot", scaling_pivot) + prop("GeometricTranslation", geometric_translation) +
               prop("GeometricRotation", geometric_rotation) + prop("GeometricScaling", geometric_scale) +
               prop("RotationActive", 1) + prop("RotationOrder", order) + prop("InheritType", inheritance);
    }

    dmat4 turn() const {
        constexpr std::array orders{"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};
        return turned(pre) * turned(rotation, orders.at(order)) * glm::inverse(turned(post));
    }

    dmat4 local() const {
        return moved(translation) * moved(rotation_offset) * moved(rotation_pivot) * turn() * moved(-rotation_pivot) *
               moved(scaling_offset) * moved(scaling_pivot) * scaled(scale) * moved(-scaling_pivot);
    }

    /// As the SDK's sample "Transformations" finds it, below a node at the top.
    dvec3 corner_below(const Pivoted& parent) const {
        const std::array linear{parent.turn() * turn() * scaled(parent.scale) * scaled(scale),
                                parent.turn() * scaled(parent.scale) * turn() * scaled(scale),
                                parent.turn() * turn() * scaled(scale)};
        return moved(parent.local() * local()[3]) * linear.at(inheritance) * moved(geometric_translation) *
               turned(geometric_rotation) * scaled(geometric_scale) * glm::dvec4{1, 0, 0, 1};
    }
};

std::vector<double> shifted(const dvec3& by) { return {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, by.x, by.y, by.z, 1}; }

struct Fbx : FbxText {
    /// It pulls all three points. The bone was bound at `bound`, and the mesh at the origin.
    void cluster(int skin, int bone, double weight, const dvec3& bound = dvec3{0}) {
        connect(bone, add({"Deformer", "", "Cluster"}, skin, "",
                          array("Indexes", {0, 1, 2}) + array("Weights", {weight, weight, weight}) +
                              array("Transform", shifted(-bound)) + array("TransformLink", shifted(bound))));
    }

    /// A slider whose shapes lift the first point by 1 at 50%, and by 10 at 100%.
    int slider(int geometry, double percent) {
        const int channel = add({"Deformer", "", "BlendShapeChannel"}, add({"Deformer", "", "BlendShape"}, geometry),
                                prop("DeformPercent", percent), array("FullWeights", {50, 100}));
        for (const double lift : {1, 10})
            add({"Geometry", "", "Shape"}, channel, "", array("Indexes", {0}) + array("Vertices", {0, lift, 0}));
        return channel;
    }

    Camera camera(const std::string& properties) {
        add({"NodeAttribute", "", "Camera"}, node("camera"), properties);
        return scene().cameras.back();
    }

    static std::string slots(const std::vector<double>& faces) {
        return "LayerElementMaterial: 0 {\nMappingInformationType: \"ByPolygon\"\n" + array("Materials", faces) + "}\n";
    }

    std::string corrections() const { return corrections_of(import_file("model.fbx", text())); }

    int material(std::string_view properties, std::string_view body = "") {
        const int holder = node("painted");
        triangle(holder, slots({0}));
        return add({"Material", "paint", ""}, holder, properties, body);
    }
};

} // namespace

TEST_CASE("FBX: pivots, offsets, rotation orders and the three kinds of scale inheritance give the SDK's transform") {
    for (std::uint32_t seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        std::mt19937 random{seed};
        Pivoted parent{random}, child{random};
        child.inheritance = static_cast<int>(seed % 3);
        if (seed % 4 == 0) parent.scale.y = -parent.scale.y;
        if (seed % 5 == 0) parent.scale = dvec3{parent.scale.y};
        FbxText file;
        const int upper = file.node("upper", parent.properties()),
                  lower = file.node("lower", child.properties(), upper);
        file.triangle(lower);
        CHECK(miss(file.scene(), child.corner_below(parent)) < 1e-6);

        // Between two keys, and in a file with another unit.
        file.settings = prop("UnitScaleFactor", 50);
        const int layer = file.take("turn");
        file.animate(layer, lower, "Lcl Rotation", "Y", {0, 2}, {0, 200});
        if (seed % 2 == 0) file.animate(layer, upper, "Lcl Scaling", "X", {0, 2}, {1, 3});
        child.rotation.y = 77;
        if (seed % 2 == 0) parent.scale.x = 1.77;
        CHECK(miss(file.scene(), 0.77, 0.5 * child.corner_below(parent)) < 2e-3);
    }
}

TEST_CASE_METHOD(Fbx, "FBX: each joint of a chain undoes only its parent's scale, even a scale of 0") {
    const double size = GENERATE(2.0, 0.0);
    const std::string step = prop("Lcl Translation", 0, 1, 0) + prop("InheritType", 2);
    const int hip = node("hip", prop("Lcl Scaling", size, size, size), node("all", prop("Lcl Scaling", 10, 10, 10)));
    triangle(node("foot", step, node("knee", step + prop("Lcl Scaling", 3, 3, 3), hip)));
    CHECK(miss(scene(), 10.0 * dvec3{1, size + 3, 0}) < 1e-6);
}

TEST_CASE_METHOD(Fbx, "FBX: pre-rotation counts only where RotationActive does, which a template may say") {
    triangle(node("part", prop("PreRotation", 0, 0, 90)));
    CHECK(miss(scene(), {0, 1, 0}) < 1e-9);
    definitions = "ObjectType: \"Model\" {\nPropertyTemplate: \"FbxNode\" {\nProperties70: {\n" +
                  prop("RotationActive", 0) + "}\n}\n}\n";
    CHECK(miss(scene(), {1, 0, 0}) < 1e-9);
}

TEST_CASE_METHOD(Fbx, "FBX: its axes and its unit win over the options, with a warning") {
    settings = prop("UpAxis", 2) + prop("FrontAxis", 1) + prop("FrontAxisSign", -1) + prop("UnitScaleFactor", 2.54);
    triangle(node("part", prop("Lcl Translation", 0, 2, 3)));
    options.up = Axis::x;
    options.scale = 5;
    CHECK(miss(scene(), 0.0254 * dvec3{1, 3, -2}) < 1e-9);
    CHECK_THAT(messages, Contains("--up is not applied") && Contains("--scale is not applied"));
    settings.clear();
    CHECK(miss(scene(), {-10, 5, 15}) < 1e-9);
}

TEST_CASE_METHOD(Fbx, "FBX: survey coordinates keep their millimetres, in points, in nodes and in animations") {
    const dvec3 far{500000.123, 100.456, -5400000.789};
    SECTION("points, of which one lies unused at the origin") {
        const int part = node("part");
        triangle(part, "", {far.x, far.y, far.z, far.x + 1, far.y, far.z, far.x, far.y + 1, far.z, 0, 0, 0});
        triangle(node("child", "", part));
        const std::vector<dvec3> points = world_points(scene());
        CHECK(std::ranges::count_if(points, [&](const dvec3& p) { return glm::distance(p, far) < 1e-5; }) == 1);
        CHECK(std::ranges::count(points, dvec3{1, 0, 0}) == 1);
    }
    SECTION("a node that moves") {
        const int part = node("part", prop("Lcl Translation", far));
        triangle(part);
        animate(take("rise"), part, "Lcl Translation", "Y", {0, 1}, {100, 102});
        CHECK(miss(scene(), far + dvec3{1, 0, 0}) < 1e-6);
        CHECK(miss(scene(), 0.5, {far.x + 1, 101, far.z}) < 1e-5);
    }
}

TEST_CASE_METHOD(Fbx, "FBX: hidden nodes and coarse levels of detail are left out") {
    const int hidden = node("hidden", prop("Visibility", 0)), unshown = node("unshown", prop("Show", 0));
    const int levels = add({"Model", "levels", "LodGroup"}, 0), layered = node("layered");
    connect(layered, add({"CollectionExclusive", "", "DisplayLayer"}, -1, prop("Show", 0)));
    for (const int holder :
         {hidden, unshown, layered, node("heir", "", hidden), node("below unshown", "", unshown),
          node("free", prop("Visibility Inheritance", 0), hidden), node("fine", prop("Visibility", 0), levels),
          node("below coarse", "", node("coarse", "", levels))})
        triangle(holder);
    CHECK(shown(scene()) == Names{"below unshown", "free", "fine"});
    creator = "Blender (stable FBX IO) - 4.2.0";
    CHECK(shown(scene()).contains("heir"));
}

TEST_CASE_METHOD(Fbx, "FBX: Maya's cameras and lamps face down -Z, and a target turns them") {
    const bool is_camera = GENERATE(true, false);
    const int holder = node("optic", prop("RotationActive", 1) +
                                         prop("PostRotation", is_camera ? dvec3{0, -90, 0} : dvec3{-90, 0, 0}));
    add({"NodeAttribute", "", is_camera ? "Camera" : "Light"}, holder);
    CHECK(near(optical_axis(scene()), {0, 0, -1}));
    CHECK(near(optical_axis(scene(), {0, 1, 0}), {0, 1, 0}));

    const int target = node("target", prop("Lcl Translation", 3, 0, 4));
    connect(target, holder, "LookAtProperty");
    animate(take("pan"), target, "Lcl Translation", "X", {0, 1}, {3, -9});
    CHECK(near(optical_axis(scene()), {0.6f, 0, 0.8f}));
    CHECK(near(optical_axis(scene(), {0, 1, 0}), {0, 1, 0}));
    CHECK(glm::distance(optical_axis(pose_scene(scene(), 0.5)), {-0.6f, 0, 0.8f}) < 1e-3f);
}

TEST_CASE_METHOD(Fbx, "FBX: the aperture mode and the gate fit decide how much a camera sees") {
    const std::string wide = prop("AspectWidth", 400) + prop("AspectHeight", 100) + prop("FilmWidth", 2) +
                             prop("FilmHeight", 1) + prop("FocalLength", 25.4) + prop("FieldOfView", 90) +
                             prop("FieldOfViewY", 2 * glm::degrees(std::atan(3.0)));
    // At a distance of 1.
    const auto height = [&](int mode, int fit, double aspect = 4) {
        return view_height(view_span(camera(wide + prop("ApertureMode", mode) + prop("GateFit", fit))), aspect);
    };
    CHECK(height(0, 0) == Approx(6));
    CHECK(height(1, 0) == Approx(0.5));
    CHECK(height(2, 0) == Approx(2));
    CHECK(height(3, 1) == Approx(1));
    CHECK(height(3, 2) == Approx(0.5));
    CHECK(height(3, 2, 1) == Approx(2));
    CHECK(height(3, 3) == Approx(0.5));
    CHECK(height(3, 4) == Approx(1));
    CHECK(camera(wide + prop("ApertureMode", 3) + prop("GateFit", 1) + prop("FilmOffsetX", 0.25)).shift.x == 0.25f);

    const Camera parallel = camera(wide + prop("CameraProjectionType", 1) + prop("OrthoZoom", 2));
    CHECK(parallel.projection == Projection::orthographic);
    CHECK(parallel.height == Approx(15));
    CHECK(parallel.aspect == 4);
}

TEST_CASE_METHOD(Fbx, "FBX: a highlight is its colour times its factor, and Lambert's material has none") {
    const std::string gloss = prop("SpecularColor", 1, 0.5, 0) + prop("ShininessExponent", 30);
    material(gloss + prop("SpecularFactor", 0.25) + prop("DiffuseColor", 1, 0.5, 0) + prop("DiffuseFactor", 0.8));
    material(gloss + prop("SpecularFactor", 0));
    material(gloss, "ShadingModel: \"Lambert\"\n");
    const std::vector<Material> materials = scene().materials;
    CHECK(near(materials.at(0).source(Input::base_color).factor, {0.8f, 0.4f, 0}));
    CHECK(near(materials.at(0).source(Input::specular_color).factor, {0.5f, 0.25f, 0}));
    CHECK(materials.at(1).source(Input::specular).factor.x == 0);
    CHECK(materials.at(2).source(Input::specular).factor.x == 0);
}

TEST_CASE_METHOD(Fbx, "FBX: Maya's and 3ds Max's physical materials keep their roughness and metalness") {
    material(prop("Maya|baseColor", 1, 0, 0) + prop("Maya|base", 0.5) + prop("Maya|metalness", 1) +
             prop("Maya|specularRoughness", 0.25));
    material(prop("3dsMax|Parameters|base_color", 0.5, 0, 0, 1) + prop("3dsMax|Parameters|metalness", 1) +
             prop("3dsMax|Parameters|roughness", 0.75) + prop("3dsMax|Parameters|roughness_inv", 1));
    const std::vector<Material> materials = scene().materials;
    REQUIRE(materials.size() == 2);
    for (const Material& physical : materials) {
        CHECK(physical.source(Input::base_color).factor == vec3{0.5f, 0, 0});
        CHECK(physical.source(Input::metallic).factor.x == 1);
        CHECK(physical.source(Input::roughness).factor.x == 0.25f);
    }
}

TEST_CASE_METHOD(Fbx, "FBX: physical glass has its own colour, and OpenPBR's white emission needs a luminance") {
    material(prop("Maya|baseColor", 1, 1, 1) + prop("Maya|base", 0) + prop("Maya|metalness", 0) +
             prop("Maya|specularRoughness", 0) + prop("Maya|transmission", 1) +
             prop("Maya|transmissionColor", 0, 1, 0) + prop("Maya|specularIOR", 1.25) + prop("Maya|thinWalled", 1));
    material(prop("Maya|baseColor", 1, 0, 0) + prop("Maya|baseMetalness", 1) + prop("Maya|specularRoughness", 0.25) +
             prop("Maya|emissionColor", 1, 1, 1) + prop("Maya|emissionLuminance", 0));
    const std::vector<Material> materials = scene().materials;
    CHECK(materials.at(0).source(Input::base_color).factor == vec3{0, 1, 0});
    CHECK(materials.at(0).source(Input::ior).factor.x == 1.25f);
    CHECK_FALSE(materials.at(0).interior);
    CHECK(materials.at(1).source(Input::metallic).factor.x == 1);
    CHECK(materials.at(1).source(Input::emission).factor == vec3{0});
}

TEST_CASE_METHOD(Fbx, "FBX: Maya's hardware shaders have maps, unless they switch them off") {
    write_png("a.png", {1, 2, 3});
    const int map = add({"Texture", "", ""}, -1, "", "RelativeFilename: \"a.png\"\n");
    connect(map, material(""), "Maya|DiffuseTexture");
    for (const int is_used : {1, 0}) {
        connect(map,
                material(prop("Maya|base_color", 1, 0, 0) + prop("Maya|metallic", 0) + prop("Maya|roughness", 1) +
                         prop("Maya|use_color_map", is_used)),
                "Maya|TEX_color_map");
    }
    const std::vector<Material> materials = scene().materials;
    CHECK(materials.at(0).source(Input::base_color).texture);
    CHECK(materials.at(1).source(Input::base_color).texture);
    CHECK_FALSE(materials.at(2).source(Input::base_color).texture);
}

TEST_CASE_METHOD(Fbx, "FBX: an instance has its own materials, or else the first instance's") {
    const int first = node("first"), own = node("own");
    // The third face's slot is the second's, and no material has the first face's.
    const int mesh = add({"Geometry", "", "Mesh"}, first, "",
                         array("Vertices", {1, 0, 0, 0, 1, 0, 0, 0, 1}) +
                             array("PolygonVertexIndex", {0, 1, -3, 0, 1, -3, 0, 1, -3}) + slots({7, 1}));
    connect(mesh, own);
    connect(mesh, node("bare"));
    for (const char* name : {"red", "green"}) add({"Material", name, ""}, first);
    add({"Material", "blue", ""}, own);
    const Scene model = scene();
    std::string found;
    for (const Node& placed : model.nodes) {
        for (const MeshPart& part : model.meshes.at(placed.mesh.value()).parts)
            found +=
                fmt::format("{} {}, ", part.geometry->triangles.size(), model.materials.at(part.material.value()).name);
    }
    CHECK(found == "1 red, 2 green, 1 blue, 2 green, 1 red, 2 green, ");
}

TEST_CASE_METHOD(Fbx, "FBX: without normals, smoothing groups or soft edges decide") {
    const auto [mapping, one, other, is_smooth] = GENERATE(table<std::string, double, double, bool>(
        {{"ByPolygon", 3, 6, true}, {"ByPolygon", 1, 2, false}, {"ByEdge", 0, 1, true}, {"ByEdge", 1, 0, false}}));
    // Two faces, towards Z and Y, meet along the X axis. That is the second edge.
    add({"Geometry", "", "Mesh"}, node("fold"), "",
        array("Vertices", {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}) + array("PolygonVertexIndex", {0, 1, -3, 1, 0, -4}) +
            array("Edges", {1, 3}) +
            fmt::format("LayerElementSmoothing: 0 {{\nMappingInformationType: \"{}\"\n{}}}\n", mapping,
                        array("Smoothing", {one, other})));
    const std::vector<vec3> normals = first_geometry(scene()).normals;
    CHECK(near(normals.at(0), glm::normalize(vec3{0, is_smooth ? 1 : 0, 1})));
    CHECK(near(normals.at(2), {0, 0, 1}));
}

TEST_CASE_METHOD(Fbx, "FBX: a mesh keeps its node's path where that node moves or has children") {
    const int layer = take("walk"), group = node("group", prop("Lcl Scaling", 0.001, 0.001, 0.001));
    const int body = node("body", prop("GeometricScaling", 2, 2, 2) + prop("Lcl Translation", 20000, 0, 0), group);
    slider(triangle(body), 50);
    animate(layer, body, "Lcl Translation", "Y", {0, 1}, {0, 1000});
    const int wall = node("wall");
    triangle(wall, "", {2000, 0, 0, 2001, 0, 0, 2000, 1, 0});
    triangle(wall);
    triangle(node("door", "", wall));
    CHECK(object_paths(scene()) == Names{"/group/body", "/wall", "/wall/door"});
    CHECK(world_points(scene()).size() == 12);
    CHECK(world_points(scene()).at(3) == dvec3{2000, 0, 0});
    CHECK(miss(scene(), 1, {20.002, 1.002, 0}) < 1e-5);
}

TEST_CASE_METHOD(Fbx, "FBX: only a file whose picture has changed is marked as corrected") {
    // All of this the first release read as it is read now.
    const int top = node("top", prop("Lcl Scaling", 2, 2, 2) + prop("PreRotation", -90, 0, 0));
    const int part = node("part", prop("InheritType", 0) + prop("GeometricTranslation", 1, 0, 0), top);
    triangle(part);
    cluster(add({"Deformer", "", "Skin"}, triangle(node("skin"))), node("bone"), 1);
    material(prop("DiffuseColor", 1, 0, 0) + prop("DiffuseFactor", 0.8) + prop("SpecularColor", 0.5, 0.5, 0.5) +
             prop("ShininessExponent", 20));
    add({"NodeAttribute", "", "Light"}, node("lamp"));
    add({"NodeAttribute", "", "Camera"}, node("camera"),
        prop("AspectWidth", 1) + prop("AspectHeight", 1) + prop("FieldOfView", 40));
    animate(take("walk"), part, "Lcl Translation", "X", {0, 1}, {0, 4});
    REQUIRE(corrections() == "");

    const auto check = [&](const char* reason, const auto& change) {
        const std::pair before{objects, connections};
        change();
        CHECK_THAT(corrections(), Contains(reason));
        std::tie(objects, connections) = before;
    };
    check("pivots", [&] { node("child", "", part); });
    check("pivots", [&] { node("turned", prop("PostRotation", 0, 90, 0)); });
    check("pivots", [&] { node("joint", prop("InheritType", 2), top); });
    check("hides", [&] { triangle(node("hidden", prop("Visibility", 0))); });
    check("pose", [&] { slider(triangle(node("face")), 50); });
    check("far from", [&] { node("site", prop("Lcl Translation", 5e6, 0, 0)); });
    check("camera", [&] { camera(prop("ApertureMode", 3)); });
    check("texture", [&] { add({"Texture", "", ""}, -1, prop("WrapModeU", 1)); });
    check("materials of the node", [&] { add({"Material", "", ""}, part); });
    check("factors", [&] {
        material(prop("SpecularColor", 1, 1, 1) + prop("SpecularFactor", 0) + prop("ShininessExponent", 20));
    });
}

TEST_CASE_METHOD(Fbx, "FBX: a texture lies on the UV set that it names") {
    write_png("wood.png", {1, 2, 3});
    const auto uvs = [](const char* name, double u) {
        return fmt::format("LayerElementUV: 0 {{\nName: \"{}\"\nMappingInformationType: \"ByPolygonVertex\"\n"
                           "ReferenceInformationType: \"IndexToDirect\"\n{}{}}}\n",
                           name, array("UV", {0, 0, u, 0.25}), array("UVIndex", {1, -1, 0}));
    };
    const int holder = node("part");
    triangle(holder, uvs("first", 0.5) + uvs("second", 2));
    connect(add({"Texture", "", ""}, -1, prop("UVSet", "\"second\"") + prop("Scaling", 3, 1, 1) + prop("WrapModeU", 1),
                "FileName: \"C:\\work\\wood.png\"\n"),
            add({"Material", "", ""}, holder), "DiffuseColor");
    const Scene model = scene();
    const Texture texture = model.materials.at(0).source(Input::base_color).texture.value();
    CHECK(texture.transform * vec3{first_geometry(model).uvs.at(texture.uv_set).at(0), 1} == vec2{6, 0.75f});
    CHECK(texture.wrap_u == Wrap::clamp);
    CHECK(messages.empty());
}

TEST_CASE_METHOD(Fbx, "FBX: a skin follows its bones from where they were bound, whatever its own node does") {
    const int skin =
        add({"Deformer", "", "Skin"},
            triangle(node("skin", prop("Lcl Translation", 7, 7, 7) + prop("GeometricTranslation", 1, 0, 0))));
    const int elbow = node("elbow", prop("Lcl Translation", 1, 0, 0) + prop("Lcl Rotation", 0, 0, 90));
    cluster(skin, elbow, 0.6, {1, 0, 0});
    // More than four bones, whose weights do not add up to 1.
    for (int i = 0; i < 6; ++i) cluster(skin, node("still"), 0.1);
    CHECK(miss(scene(), {1.5, 0.5, 0}) < 1e-5);
    animate(take("bend"), elbow, "Lcl Rotation", "Z", {0, 1}, {0, 360});
    CHECK(miss(scene(), 0.5, {1, 0, 0}) < 1e-4);
}

TEST_CASE_METHOD(Fbx, "FBX: points that no bone pulls stay with their node, also where it has children") {
    const int holder = node("skin", prop("Lcl Translation", 0, 0, 7) + prop("GeometricTranslation", 1, 0, 0));
    node("child", "", holder);
    connect(node("bone", prop("Lcl Translation", 0, 5, 0)),
            add({"Deformer", "", "Cluster"}, add({"Deformer", "", "Skin"}, triangle(holder)), "",
                array("Indexes", {0, 1}) + array("Weights", {1, 0}) + array("Transform", shifted(dvec3{0}))));
    const std::vector<dvec3> points = world_points(scene());
    CHECK(near(points.at(0), {2, 5, 0}));
    CHECK(near(points.at(1), {1, 1, 7}));
    CHECK(near(points.at(2), {1, 0, 8}));
}

TEST_CASE_METHOD(Fbx, "FBX: dual quaternions keep a twisted skin's radius") {
    const int skin = add({"Deformer", "", "Skin"}, triangle(node("skin")), "", "SkinningType: \"DualQuaternion\"\n");
    cluster(skin, node("still"), 0.5);
    cluster(skin, node("twisted", prop("Lcl Rotation", 0, 0, 120) + prop("Lcl Translation", 0, 0, 2)), 0.5);
    CHECK(miss(scene(), {0.5, std::sqrt(0.75), 1}) < 1e-5);
}

TEST_CASE_METHOD(Fbx, "FBX: a blend shape passes through its in-between shapes, and turns the normals") {
    const auto [percent, lift] = GENERATE(table<double, double>({{25, 0.5}, {50, 1}, {75, 5.5}, {150, 19}, {-50, -1}}));
    const std::string normals =
        "LayerElementNormal: 0 {\nMappingInformationType: \"AllSame\"\n" + array("Normals", {0, 0, 1}) + "}\n";
    const int channel = slider(triangle(node("face"), normals, {1, 0, 0, 0, 1, 0, 0, 0, 0}), percent);
    CHECK(miss(scene(), {1, lift, 0}) < 1e-5);
    animate(take("smile"), channel, "DeformPercent", "DeformPercent", {0, 3}, {-100, 200});
    CHECK(miss(scene(), 1 + percent / 100, {1, lift, 0}) < 0.02);

    const int tilted = add({"Deformer", "", "BlendShapeChannel"}, channel - 1, prop("DeformPercent", 100));
    add({"Geometry", "", "Shape"}, tilted, "", array("Indexes", {0}) + array("Vertices", {0, 0, 1}));
    CHECK(first_geometry(scene()).normals.at(0).x < -0.3f);
}

TEST_CASE_METHOD(Fbx, "FBX: in version 7.1 a blend shape lies within its mesh") {
    triangle(node("face", prop("smile", 50)),
             "Shape: \"smile\" {\n" + array("Indexes", {0}) + array("Vertices", {0, 4, 0}) + "}\n");
    CHECK(miss(scene(), {1, 2, 0}) == 0);
}

TEST_CASE_METHOD(Fbx, "FBX: keys hold, ease, or follow their slopes") {
    const int part = node("part"), layer = take("slide");
    triangle(part);
    const auto x_at = [&](double time) { return world_points(pose_scene(scene(), time)).at(0).x - 1; };
    SECTION("held") {
        animate(layer, part, "Lcl Translation", "X", {0, 1, 2}, {0, 4, 8}, held);
        CHECK(x_at(0.999) == 0);
        CHECK(x_at(1) == 4);
    }
    SECTION("automatic tangents are flat at the ends") {
        animate(layer, part, "Lcl Translation", "X", {0, 1}, {0, 1}, automatic);
        CHECK(x_at(0.25) == Approx(3 / 16.0 - 2 / 64.0).margin(2e-4));
    }
    SECTION("slopes of 3 and -3 make an arch") {
        const double rising = std::bit_cast<std::int32_t>(3.0f), falling = std::bit_cast<std::int32_t>(-3.0f);
        animate(layer, part, "Lcl Translation", "X", {0, 2}, {0, 0}, with_slopes, {rising, falling, 0, 0});
        CHECK(x_at(0.5) == Approx(3 * 0.5 * (1 - 0.5 / 2)).margin(2e-4));
    }
    SECTION("two whole turns between keys are not lost") {
        animate(layer, part, "Lcl Rotation", "Z", {0, 8}, {0, 720});
        CHECK(miss(scene(), 5, {0, 1, 0}) < 1e-3);
    }
    SECTION("a layer adds to the one below by its weight") {
        animate(layer, part, "Lcl Translation", "X", {0, 1}, {0, 4});
        animate(add({"AnimationLayer", "", ""}, layer - 1, prop("Weight", 50)), part, "Lcl Translation", "X", {0},
                {10});
        CHECK(x_at(0.5) == Approx(7));
    }
}

TEST_CASE_METHOD(Fbx, "FBX: takes are named animations, which end where the file says") {
    const int part = node("part", prop("Lcl Translation", 9, 0, 0));
    triangle(part);
    animate(take("walk", prop("LocalStart", 0) + prop("LocalStop", second)), part, "Lcl Translation", "X", {0, 4},
            {0, 4});
    animate(take("run"), part, "Lcl Translation", "X", {0, 2}, {0, 20});
    animate(take("broken"), part, "Lcl Translation", "X", {0, 2}, {0});
    const Scene model = scene();
    CHECK(miss(model, {10, 0, 0}) == 0);
    CHECK(list_animations(model).size() == 2);
    CHECK(animation_duration(model) == 1);
    CHECK(miss(model, 3, {2, 0, 0}) < 1e-6);
    CHECK(miss(model, 1, {11, 0, 0}, "run") < 1e-6);
    CHECK_THAT(messages, Contains("2 times and 1 values"));
}

TEST_CASE_METHOD(Fbx, "FBX: visibility, a lens and a lamp are animated") {
    const int layer = take("show"), part = node("part", prop("Visibility", 0));
    triangle(part);
    animate(layer, part, "Visibility", "Visibility", {0, 1}, {0, 1}, held);
    animate(layer, add({"NodeAttribute", "", "Camera"}, node("camera")), "FieldOfView", "FieldOfView", {0, 2},
            {20, 60});
    animate(layer, add({"NodeAttribute", "", "Light"}, node("sun"), prop("LightType", 1)), "Intensity", "Intensity",
            {0, 2}, {0, 600});
    const Scene model = scene(), later = pose_scene(model, 1);
    CHECK(shown(model).empty());
    CHECK(shown(pose_scene(model, 0.9)).empty());
    CHECK(shown(later) == Names{"part"});
    CHECK(later.cameras.at(0).fov == Approx(40));
    CHECK(near(emission_of(later.lights.at(0)), vec3{3}));
}

TEST_CASE_METHOD(Fbx, "FBX: what is left out is named") {
    write_png("a.png", {1, 2, 3});
    const int layers = add({"LayeredTexture", "", ""}, -1);
    connect(layers, material(""), "DiffuseColor");
    for (int i = 0; i < 2; ++i) add({"Texture", "", ""}, layers, "", "RelativeFilename: \"a.png\"\n");
    add({"Geometry", "", "NurbsSurface"}, node("vase"));
    add({"Constraint", "", "Aim"}, -1);
    add({"NodeAttribute", "", "Light"}, node("panel"), prop("LightType", 3));
    CHECK(scene().materials.at(0).source(Input::base_color).texture);
    CHECK_THAT(messages, Contains("NURBS") && Contains("constraints") && Contains("area") && Contains("layer"));
}

TEST_CASE_METHOD(Fbx, "FBX: a damaged file is refused with the cause") {
    const int part = node("part");
    triangle(part);
    const std::string whole = text();
    for (std::size_t size = whole.find("Creator"); size + 2 < whole.size(); size += 3)
        CHECK_THROWS_WITH(import_file("cut.fbx", whole.substr(0, size)), Contains("cut.fbx") && Contains("cut short"));
    SECTION("an index") {
        triangle(node("flat"), "", {0, 0, 0, 1, 1, 1});
        CHECK_THROWS_WITH(scene(), Contains("mesh \"flat\": index 2 is past its 2"));
    }
    SECTION("a loop") {
        connect(node("child", "", part), part);
        connect(part, last_id);
        CHECK_THROWS_WITH(scene(), Contains("its own ancestor"));
    }
    SECTION("depth") {
        for (int parent = 0, depth = 0; depth <= 1000; ++depth) parent = node("link", "", parent);
        CHECK_THROWS_WITH(scene(), Contains("1000 deep"));
    }
}

} // namespace angara::engine
