#include <fstream>
#include <numbers>
#include <sstream>

#include <catch2/catch.hpp>

#include "angara/error.h"
#include "support/scratch.h"
#include "viewer/logic/arranging.h"
#include "viewer/logic/manipulation.h"
#include "viewer/logic/material_library.h"
#include "viewer/logic/outlines.h"
#include "viewer/logic/player.h"
#include "viewer/logic/render_order.h"
#include "viewer/logic/scene_files.h"
#include "viewer/logic/studio.h"

namespace angara::viewer {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

const fs::path toy_plane = ANGARA_SOURCE_DIR "/scenes/toy_plane.gltf";

/// A cube of 1 m that stands on the origin, and a camera that looks at its middle from z = 5.
constexpr const char* cube_text = R"({"version": 1, "render": {"size": [200, 100]}, "objects": [
  {"name": "eye", "camera": {"fov": 90}, "position": [0, 0.5, 5]},
  {"name": "cube", "shape": {"type": "box"}, "material": {"roughness": 0.5}, "position": [0, 0.5, 0]} // The product.
]})";

std::string text_of(const fs::path& file) { return (std::ostringstream{} << std::ifstream{file}.rdbuf()).str(); }

bool near(const dvec3& a, const dvec3& b) { return glm::distance(a, b) < 1e-3; }

/// A line for each mesh, lamp and camera that shows, with its path, place and materials.
std::multiset<std::string> contents(const Scene& scene) {
    std::multiset<std::string> lines;
    for (const ObjectDescription& object : scene.objects()) {
        if (scene.is_hidden(object.id) || !(object.has_mesh || object.has_light || object.has_camera)) continue;
        std::ostringstream line;
        line << std::hexfloat << object.path;
        for (const auto& row : scene.world_transform(object.id).rows) {
            for (const double number : row) line << ' ' << number;
        }
        for (const MeshPart& part : scene.mesh_parts(object.id))
            line << ' ' << scene.material_name(shown_material(scene, part)) << ' ' << part.mesh.view().positions.size();
        if (object.has_light) line << ' ' << scene.light(object.id)->color.x;
        lines.insert(line.str());
    }
    return lines;
}

struct Shooting {
    ObjectId find(std::string_view name) const { return document.scene().find_object(name); }
    void select(std::string_view name) { document.selection = Selection{find(name)}; }
    dvec3 position(std::string_view name) const { return document.world_transform(find(name))[3]; }
    void assign_gold() { assign_material(document, "Gold", Material{}.set("metallic", 1.0f)); }

    /// Returns whether text alone held it.
    bool check_saving(const fs::path& target) const {
        REQUIRE(document.refusal == "");
        const bool is_text = write_scene(document.scene(), target).empty();
        const Scene saved = Scene::load(target);
        CHECK(contents(saved) == contents(document.scene()));
        CHECK(saved.path(saved.view().value()) == document.scene().path(document.view()));
        CHECK(saved.shadow_ground() == document.scene().shadow_ground());
        return is_text;
    }

    test::Scratch folder;
    const fs::path file = folder.write("cube.json", cube_text);
    Document document{read_scene(file, {})};
};

TEST_CASE_METHOD(Shooting, "each edit of the tree is one step, and is saved as text before and after its undo") {
    using Edit = std::function<void()>;
    const std::vector<Edit> edits{[&] { add_lamp(document, LightType::spot); },
                                  [&] { duplicate_selection(document); },
                                  [&] { toggle_hidden(document, find("Key light")); },
                                  [&] { add_three_point_lighting(document); },
                                  [&] { add_camera(document); },
                                  [&] { add_shape(document, Shape::backdrop); },
                                  [&] { assign_gold(); },
                                  [&] { add_shape(document, Shape::floor); },
                                  [&] { add_shape(document, Shape::sphere); },
                                  [&] { add_shape(document, Shape::box); },
                                  [&] { duplicate_selection(document); },
                                  [&] { add_shape(document, Shape::card); },
                                  [&] { place_model(document, "toy", Scene::load(toy_plane)); },
                                  [&] { assign_gold(); },
                                  [&] { select("cube"), delete_selection(document); },
                                  [&] { select("eye"), delete_selection(document); }};
    const fs::path target = GENERATE(true, false) ? file : folder / "shot.json";
    std::vector<std::multiset<std::string>> states;
    for (const Edit& edit : edits) {
        INFO("edit " << states.size());
        states.push_back(contents(document.scene()));
        edit();
        CHECK(contents(document.scene()) != states.back());
        CHECK_NOTHROW(document.scene().save(target));
        CHECK(check_saving(target));
    }
    CHECK_THAT(text_of(target), Contains("toy_plane.gltf") && Contains(R"("type":"sphere")"));
    for (; !states.empty(); states.pop_back()) {
        document.undo();
        CHECK(contents(document.scene()) == states.back());
    }
    CHECK_FALSE(document.history().is_modified());
    CHECK(check_saving(target));
    CHECK_THAT(text_of(file), Contains("// The product."));
}

TEST_CASE_METHOD(Shooting, "copies are saved as text, and what it cannot hold through an archive beside the old text") {
    select("cube");
    duplicate_selection(document);
    CHECK(near(position("cube 2"), {1.05, 0.5, 0}));
    assign_gold();
    document.edit("Ground", {Backing{.shadow_ground = true}});
    CHECK(document.scene().material_name(document.scene().mesh_parts(find("cube"))[0].material) == "cube");
    CHECK(document.scene().mesh_parts(find("cube"))[0].mesh == document.scene().mesh_parts(find("cube 2"))[0].mesh);
    CHECK(check_saving(file));
    duplicate_selection(document);
    assign_gold();
    CHECK(check_saving(file));
    document.restructure("Variants", [&](Scene& scene) { scene.add_variant("night"); });
    CHECK_FALSE(check_saving(file));
    duplicate_selection(document);
    check_saving(file);
    CHECK_THAT(text_of(folder / "cube.json.bak"), Contains("// The product."));
}

TEST_CASE("deleting one of several objects of one name leaves the others' edits in their places") {
    const test::Scratch folder;
    Scene scene = Scene::load(folder.write("row.json", R"({"version": 1, "objects": [
      {"name": "a", "shape": {"type": "box", "size": 1}}, {"name": "a", "shape": {"type": "sphere"}},
      {"name": "a", "shape": {"type": "box", "size": 3}}]})"));
    scene.set_transform(scene.find_object("/a[2]"), Transform::translation({7, 0, 0}));
    scene.remove_object(scene.find_object("/a[1]"));
    scene.save(folder / "fewer.json");
    const Scene saved = Scene::load(folder / "fewer.json");
    CHECK(saved.mesh_parts(saved.find_object("/a[1]")).empty());
    CHECK(saved.bounds()->high.x == 8.5);
    CHECK(outline(Catalogue{saved}, {}).size() == 2);
}

TEST_CASE_METHOD(Shooting, "the last camera cannot be deleted, and undoing a lamp leaves the view where it is") {
    select("eye");
    delete_selection(document);
    CHECK_THAT(document.refusal, Contains("needs a camera"));
    CHECK_FALSE(document.history().is_modified());

    add_lamp(document, LightType::sun);
    Viewpoint view = document.viewpoint();
    view.orbit({0.5, 0.2});
    document.steer(view);
    document.set_look({2, "agx"});
    document.undo();
    CHECK_FALSE(document.selection);
    CHECK(near(document.viewpoint().eye, view.eye));
    CHECK(document.look().exposure == 2);

    add_camera(document);
    CHECK(document.view() == find("Camera"));
    CHECK(near(position("Camera"), view.eye));
    CHECK(near(position("eye"), {0, 0.5, 5}));
}

TEST_CASE_METHOD(Shooting, "a new lamp of any type points at the subject and gives it the same light") {
    const LightType type = GENERATE(LightType::point, LightType::spot, LightType::rectangle, LightType::disc);
    add_shape(document, Shape::backdrop);
    add_lamp(document, type);
    const dmat4 place = document.world_transform(find("Key light"));
    const dvec3 to_subject = dvec3{0, 0.5, 0} - dvec3{place[3]};
    CHECK(near(glm::normalize(to_subject), -place[2]));
    const Light lamp = document.scene().light(find("Key light")).value();
    const double radius = lamp.radius.value_or(0);
    const double area = type == LightType::rectangle ? lamp.size.x * lamp.size.y
                        : radius > 0                 ? std::numbers::pi * radius * radius
                                                     : 1;
    CHECK(lamp.color.x * area / glm::dot(to_subject, to_subject) == Approx(2.4).epsilon(1e-4));
    CHECK(document.scene().sky()->color.x == Approx(Sky::studio().color.x / 4));
}

TEST_CASE_METHOD(Shooting, "a lamp is picked by its outline, turned, sized, and aimed by a click on the model") {
    document.restructure("Lamp", [](Scene& scene) {
        scene.add_light("lamp", {.type = LightType::rectangle, .size = {2, 2}}, Transform::translation({-4, 0.5, 0}));
    });
    const ObjectId lamp = find("lamp");
    // The frame is 20 m wide there, so its left edge is a quarter of the way in.
    CHECK(pick_outline(document, {0.25, 0.45}, 0.01) == lamp);
    CHECK_FALSE(pick_outline(document, {0.2, 0.45}, 0.01));

    const Manipulation held{document, lamp};
    document.edit("Turn", held.turned(position("lamp"), {0, 1, 0}, std::numbers::pi / 2));
    CHECK(near(-document.world_transform(lamp)[2], {-1, 0, 0}));
    document.edit("Size", held.sized(1.5, 1));
    CHECK(document.scene().light(lamp)->size == Vec2{2, 3});

    select("lamp");
    CHECK_FALSE(aim_selection(document, {0.9, 0.1}));
    CHECK(aim_selection(document, {0.5, 0.5}));
    CHECK(near(-document.world_transform(lamp)[2], glm::normalize(dvec3{4, 0, 0.5})));
    CHECK(near(position("lamp"), {-4, 0.5, 0}));
    toggle_hidden(document, lamp);
    CHECK(outlined_objects(document).empty());
}

TEST_CASE_METHOD(Shooting, "a mesh that is sized keeps standing where it stood") {
    document.edit("Size", Manipulation{document, find("cube")}.sized(3));
    CHECK(near(document.box_of(find("cube")).front(), {-1.5, 0, -1.5}));
    CHECK(near(document.box_of(find("cube")).back(), {1.5, 3, 1.5}));
}

TEST_CASE_METHOD(Shooting, "from outside the camera and the lamps are in the frame, and steering moves none of them") {
    add_three_point_lighting(document);
    const std::multiset<std::string> before = contents(document.scene());
    document.set_outside(true);
    CHECK(outlined_objects(document).size() == 4);
    for (const ObjectId object : outlined_objects(document)) {
        const dvec2 place = document.viewpoint().project(document.world_transform(object)[3]).value();
        CHECK(glm::clamp(place, 0.0, 1.0) == place);
    }
    Viewpoint view = document.viewpoint();
    view.orbit({1, 0});
    document.steer(view);
    const Scene shown = document.shown_scene().value();
    CHECK(near(to_glm(shown.world_transform(shown.view().value()))[3], view.eye));
    CHECK(contents(document.scene()) == before);
}

TEST_CASE_METHOD(Shooting, "a saved ground is no mesh and takes no part in later framing, nor does a backdrop") {
    const OpenOptions framed{.given = {.staging = {.framing = {.elevation = 40}}}};
    const Document grounded{read_scene(file, {.given = {.staging = {.shadow_ground = true}}})};
    CHECK(grounded.scene().shadow_ground());
    write_scene(grounded.scene(), folder / "ground.json");
    Document again{read_scene(folder / "ground.json", framed)};
    CHECK(again.scene().bounds()->high.x == 0.5);
    CHECK(glm::length(again.viewpoint().eye) < 5);
    again.edit("Settings", {again.scene().settings()});
    again.edit("Ground", {Backing{}});
    CHECK_FALSE(again.scene().settings().transparent);

    add_shape(document, Shape::backdrop);
    CHECK(near(document.box_of(std::nullopt).back(), {0.5, 1, 0.5}));
}

TEST_CASE_METHOD(Shooting, "a variant is chosen, undone and saved, and every material of the library is saved") {
    document.restructure("Variants", [&](Scene& scene) {
        scene.add_variant("night");
        std::vector<MeshPart> parts = scene.mesh_parts(find("cube"));
        parts[0].variants["night"] = scene.add_material("dark", {});
        scene.set_mesh_parts(find("cube"), parts);
    });
    choose_variant(document, "night");
    CHECK_THAT(*contents(document.scene()).begin(), Contains("dark"));
    check_saving(folder / "night.json");
    document.undo();
    CHECK(document.scene().variant().empty());

    document.undo();
    select("cube");
    for (const LibraryMaterial& each : material_library()) assign_material(document, each.name, each.material);
    CHECK(check_saving(folder / "library.json"));
}

TEST_CASE("playing loops in real time, is one step to undo, and ends with another edit") {
    const test::Scratch folder;
    Document document{read_scene(toy_plane, {})};
    const double length = animation_end(document);
    REQUIRE(length > 0.25);
    const Clock::time_point start = Clock::now();
    const auto after = [&](double seconds) {
        return start + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>{seconds});
    };
    Player player;
    player.play(document, start);
    player.advance(document, after(0.1));
    player.advance(document, after(length + 0.26));
    CHECK(document.scene().pose()->time == 0.25);
    CHECK(write_scene(document.scene(), folder / "posed.json").empty());
    CHECK(Scene::load(folder / "posed.json").pose()->time == 0.25);
    document.undo();
    CHECK_FALSE(document.scene().pose());
    player.advance(document, after(1));
    CHECK_FALSE(player.is_playing());
}

TEST_CASE("a model that is opened at a frame is framed for its whole animation, in the variant that was asked for") {
    const std::string variant = Scene::load(toy_plane).variants().at(0);
    Document document{read_scene(toy_plane, {.variant = variant, .sequence = {.frames = FrameRange{6, 6}}})};
    CHECK(document.scene().variant() == variant);
    for (int eighth = 0; eighth <= 8; ++eighth) {
        seek(document, animation_end(document) * eighth / 8);
        const Box box = document.scene().bounds().value();
        const dvec3 top{(box.low.x + box.high.x) / 2, box.high.y, (box.low.z + box.high.z) / 2};
        CHECK(document.viewpoint().project(top)->y > 0);
    }
}

TEST_CASE("an animated lamp that is deleted is saved without it") {
    const test::Scratch folder;
    Scene built;
    const ObjectId lamp = built.add_light("lamp", {});
    built.add_mesh("box", Mesh::box({1, 1, 1}), {});
    built.add_animation({"fade", {{Animated::emission, lamp, {{0, 1}, {1, 0}}}}});
    built.save(folder / "fade.angara");
    Document document{read_scene(folder / "fade.angara", {.sequence = {.frames = FrameRange{12, 12}}})};
    document.selection = Selection{lamp};
    delete_selection(document);
    write_scene(document.scene(), folder / "dark.json");
    const Document saved{read_scene(folder / "dark.json", {})};
    CHECK(saved.catalogue().lamps.empty());
    CHECK(saved.scene().bounds()->high.x == 0.5);
}

TEST_CASE("the copy of an animated object moves as it does") {
    Document document{read_scene(toy_plane, {})};
    const std::string name = document.scene().animations().at(0).name;
    const Animation before = document.scene().animation(name);
    document.selection = Selection{before.channels.at(0).object};
    duplicate_selection(document);
    REQUIRE(document.refusal == "");
    const AnimationChannel copy = document.scene().animation(name).channels.at(before.channels.size());
    CHECK_THAT(document.scene().path(copy.object), Catch::StartsWith(document.path_of(*document.selection) + "/"));
    CHECK(copy.track.values == before.channels[0].track.values);
}

TEST_CASE_METHOD(Shooting, "the copy of a skinned mesh has a skeleton of its own, and so stands aside") {
    document.restructure("Skin", [&](Scene& scene) {
        const std::size_t vertices = scene.mesh_parts(find("cube"))[0].mesh.view().positions.size();
        const Influences pull{std::vector<std::array<std::uint32_t, 4>>(vertices), std::vector(vertices, Vec4{1})};
        scene.set_deformer(find("cube"), Deformer{{{{}, {pull}}}, {}, {{scene.add_group("bone")}}});
    });
    CHECK(outline(document.catalogue(), {}).back().object == find("bone"));
    select("cube");
    duplicate_selection(document);
    CHECK(document.scene().bounds()->high.x == Approx(1.55));
    check_saving(folder / "skins.json");
}

TEST_CASE("the frame rate and the shutter that were given outlast scrubbing, and override those of a saved pose") {
    const test::Scratch folder;
    const SequenceOptions given{.fps = 30, .shutter = 0.5, .forces_fps = true};
    Document document{read_scene(toy_plane, {.sequence = given}), given};
    CHECK_FALSE(document.scene().pose());
    seek(document, 0.5);
    CHECK_THAT(command_line(order_for(Product::animation, "/a.mp4", {}, document), "/a.json"),
               Contains("--frames 0:30 --fps 30 --shutter 0.5"));
    write_scene(document.scene(), folder / "posed.json");
    const Pose pose = read_scene(folder / "posed.json", {.sequence = {.fps = 60, .forces_fps = true}}).pose().value();
    CHECK(std::tuple{pose.time, pose.fps, pose.shutter} == std::tuple{0.5, 60, 0.5});
}

TEST_CASE_METHOD(Shooting, "what an animation places is seen where it is, and is not moved in vain") {
    const ObjectId eye = find("eye"), cube = find("cube");
    document.restructure("Animate", [&](Scene& scene) {
        scene.add_animation({"slide",
                             {{Animated::translation, cube, {{0, 1}, {0, 0.5, 0, 8, 0.5, 0}}},
                              {Animated::translation, eye, {{0, 1}, {0, 0.5, 5, 8, 0.5, 5}}}}});
    });
    seek(document, 0.5);
    CHECK(near(document.box_of(cube).back(), {4.5, 1, 0.5}));
    CHECK(near(document.pick({0.5, 0.5}).value().point, {4, 0.5, 0.5}));
    document.edit("Move", Manipulation{document, cube}.moved({0, 1, 0}));
    CHECK_THAT(std::exchange(document.refusal, {}), Contains("the animation places \"cube\""));

    Viewpoint view = document.viewpoint();
    view.orbit({1, 0});
    document.steer(view);
    CHECK((document.is_outside() && near(document.viewpoint().eye, view.eye)));
    document.undo();
    CHECK(near(position("cube"), {0, 0.5, 0}));
    CHECK(near(position("eye"), {0, 0.5, 5}));
}

TEST_CASE_METHOD(Shooting, "a new lamp takes the first role that is free, whatever lamps the model has") {
    document.restructure("Lamp", [](Scene& scene) { scene.add_light("headlight", {}); });
    const auto add = [&] {
        add_lamp(document, LightType::disc);
        return document.path_of(*document.selection);
    };
    CHECK(add() == "/Key light");
    CHECK(add() == "/Fill light");
    select("Key light");
    delete_selection(document);
    CHECK(add() == "/Key light");
    CHECK(add() == "/Rim light");
    CHECK(add() == "/Key light 2");
}

TEST_CASE_METHOD(Shooting, "on a backdrop, the camera and the lamps of a model's own group do not turn with it") {
    document.restructure("Group", [&](Scene& scene) {
        const ObjectId root = scene.add_group("root");
        scene.set_parent(find("cube"), root);
        GENERATE(true, false) ? scene.set_parent(find("eye"), root) : void(scene.add_light("sun", {}, {}, root));
    });
    add_shape(document, Shape::backdrop);
    CHECK(order_for(Product::turntable, "/a.mp4", {}, document).batch.sequence.turned ==
          std::vector<std::string>{"/root/cube"});
}

TEST_CASE("a long model that is opened for a turntable has room to turn, and else the lack of it is noticed") {
    const test::Scratch folder;
    const fs::path file = folder.write("rod.json", R"({"version": 1, "render": {"size": [100, 100]},
      "objects": [{"shape": {"type": "box", "size": [1, 1, 8]}}]})");
    OpenOptions options{.given = {.staging = {.framing = {.elevation = 5, .azimuth = 0}}}};
    CHECK(turns_out_of_frame(Document{read_scene(file, options)}));
    options.sequence.turntable = 8;
    const Document roomy{read_scene(file, options)};
    CHECK_FALSE(turns_out_of_frame(roomy));
    CHECK(roomy.catalogue().all.size() == 2);
    for (int step = 0; step < 12; ++step) {
        const double angle = std::numbers::pi * step / 6;
        const dvec2 end = roomy.viewpoint().project({4 * std::sin(angle), 0.5, 4 * std::cos(angle)}).value();
        CHECK(glm::clamp(end, 0.0, 1.0) == end);
    }
}

TEST_CASE_METHOD(Shooting, "frames are numbered in their names in a folder with a #, and those that exist are found") {
    fs::create_directory(folder / "Job #2");
    const RenderOrder order = order_for(Product::turntable, folder / "Job #2" / "turn.png", {}, document);
    CHECK(order.batch.outputs.at(0) == folder / "Job #2" / "turn_####.png");
    CHECK(order_for(Product::turntable, folder / "##" / "a.png", {}, document).batch.outputs.at(0).filename() ==
          "a.png");
    for (const char* other : {"turn.png", "turn_old.png", "turn_0003.exr"})
        folder.write(std::string{"Job #2/"} + other, "");
    CHECK_FALSE(replaced_file(order));
    const fs::path frame = folder.write("Job #2/turn_0003.png", "");
    CHECK(replaced_file(order) == frame);
}

TEST_CASE_METHOD(Shooting, "the command quotes what a shell would change, and keeps a backdrop still") {
    CHECK(shell_quoted("/a/b-1.png") == "/a/b-1.png");
    CHECK(shell_quoted("it's $HOME") == R"('it'\''s $HOME')");
    CHECK(shell_quoted("") == "''");

    add_shape(document, Shape::backdrop);
    RenderOrder given{.batch = {.look = {.bit_depth = 16}}, .views = 12};
    CHECK(command_line(order_for(Product::picture, "/out/a.png", given, document), "/my shots/a.json") ==
          "angara render '/my shots/a.json' --bit-depth 16 -o /out/a.png");
    CHECK(command_line(order_for(Product::turntable, "/out/a.png", given, document), "/a.json") ==
          "angara render /a.json --bit-depth 16 --turntable 12 --turn /cube -o '/out/a_####.png'");
    given.batch = {.sequence = {.frames = FrameRange{-2, 8, 2}, .variant = "all"}};
    CHECK(command_line(order_for(Product::animation, "/a.mp4", given, document), "/a.json") ==
          "angara render /a.json --frames=-2:8:2 --fps 24 --variant all -o '/a_{variant}.mp4'");
}

} // namespace
} // namespace angara::viewer
