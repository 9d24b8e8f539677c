#include <fmt/core.h>

#include "arranging.h"
#include "support/scratch.h"

using namespace angara;
using namespace angara::test;
using Catch::Contains;

namespace {

namespace fs = std::filesystem;

std::string tetrahedron(double side) {
    return fmt::format("v 0 0 0\nv {0} 0 0\nv 0 {0} 0\nv 0 0 {0}\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n", side);
}

/// One grey texel. Images are told apart by their content, so it may have any extension.
std::string image(float value) {
    return "Pf\n1 1\n-1\n" + std::string{reinterpret_cast<const char*>(&value), sizeof value};
}

std::vector<double> sizes_of(const ArrangementOptions& options) {
    const Arranger arranger{options};
    std::vector<double> sizes;
    for (const ArrangerModel& model : arranger.models())
        sizes.push_back(model.scale * (model.bounds.high.x - model.bounds.low.x));
    return sizes;
}

ArrangementOptions cubes(std::initializer_list<float> sides) {
    ArrangementOptions options;
    for (const float side : sides) options.models.push_back(box_model({side, side, side}));
    return options;
}

} // namespace

TEST_CASE("a folder's broken models are named and skipped, and its subfolders are categories") {
    const Scratch folder;
    folder.write("cup.OBJ", tetrahedron(0.1));
    folder.write("chaise longue é/1/model.obj", tetrahedron(0.2));
    folder.write("damaged.glb", "glTF");
    folder.write("line.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n");
    folder.write("models_info.json", "{}");
    folder.write("._cup.obj", "");
    for (const char* file : {"set/bop/models/obj_000001.obj", "set/views/0.json", "set/images/0.png"})
        folder.write(file, tetrahedron(1));
    fs::create_directory_symlink(folder.path(), folder / "loop");
    ArrangementOptions options{.models = {{folder.path()}}};
    std::string log;
    options.load.log = [&](LogLevel, std::string_view message) { log += message; };

    const Arranger arranger{options};
    const std::vector<ArrangerModel>& models = arranger.models();
    REQUIRE(models.size() == 4);
    CHECK((models[0].category == "chaise longue é" && models[1].category == "cup"));
    CHECK_THAT(models[2].error, Contains("damaged.glb"));
    CHECK_THAT(models[3].error, Contains("line.obj"));
    CHECK_THAT(log, Contains("skipping a model: " + models[2].error) && Contains(models[3].error));
    CHECK_THROWS_WITH(arranger.model_scene(2), models[2].error);
    CHECK(arranger.files().size() == 4);
    for (const PlacedModel& object : arranger.at(0).objects) CHECK(object.model.value_or(0) < 2);

    options.load.strict = true;
    CHECK_THROWS_WITH(Arranger{options}, Contains("damaged.glb"));
    CHECK_THROWS_WITH(Arranger({.models = {{folder / "line.obj"}, {folder / "absent.obj"}}}),
                      Contains("every model is broken"));
    CHECK_THROWS_WITH(Arranger({.models = {{folder.path()}}, .skies = {folder.path()}}), Contains("no .hdr, .exr"));
}

TEST_CASE("the digest follows the files' contents and not their place, and a file that changes is noticed") {
    const Scratch folder;
    for (const char* file : {"here/a.obj", "there/a.obj"}) folder.write(file, tetrahedron(1));
    const Arranger here{{.models = {{folder / "here"}}, .cache_bytes = 0}}, there{{.models = {{folder / "there"}}}};
    CHECK(here.digest() == there.digest());
    CHECK(numbers_of(here.at(3)) == numbers_of(there.at(3)));

    folder.write("here/a.obj", tetrahedron(1) + "f 1 2 3\n");
    CHECK(Arranger{{.models = {{folder / "here"}}}}.digest() != there.digest());
    CHECK_THROWS_WITH(here.at(3), Contains("a.obj: it has changed"));

    ArrangementOptions options = three_boxes();
    const std::string before = Arranger{options}.digest();
    Scene& model = options.models[0].scene.value();
    model.set_material(model.find_material("paint"), Material{}.set("metallic", 1));
    CHECK(Arranger{options}.digest() != before);
}

TEST_CASE("models of about one size keep it, millimetres are recognised, and a mixture is brought to one size") {
    CHECK_THAT(sizes_of(cubes({0.5f, 2})), Catch::Approx(std::vector{0.5, 2.0}));
    CHECK_THAT(sizes_of(cubes({60, 150})), Catch::Approx(std::vector{0.06, 0.15}));
    ArrangementOptions mixture = cubes({0.001f, 1, 4000});
    mixture.distractors = {box_model({90, 90, 90})};
    const std::vector<double> sizes = sizes_of(mixture);
    for (const double size : sizes) CHECK(size == Approx(0.2).margin(0.13));
    mixture.seed = 5;
    CHECK(sizes_of(mixture) == sizes);

    mixture.distractors.clear();
    mixture.models[0].size = 3;
    mixture.model_size = {0.5, 0.5};
    CHECK_THAT(sizes_of(mixture), Catch::Approx(std::vector{3.0, 0.5, 0.5}));
    mixture.model_size.reset();
    mixture.keep_sizes = true;
    CHECK_THAT(sizes_of(mixture), Catch::Approx(std::vector{3.0, 1.0, 4000.0}));
}

TEST_CASE("a pool exchanges one model at a time, and reaches all") {
    ArrangementOptions options = cubes({1, 1, 1, 1, 1, 1, 1});
    options.pool = 3;
    options.shape_count = {0, 0};
    const Arranger arranger{options};
    std::set<std::size_t> all;
    for (std::size_t n = 0; n < 5; ++n) {
        for (const PlacedModel& object : arranger.at(n).objects) all.insert(object.model.value());
        CHECK(all.size() == 3 + n);
    }
}

TEST_CASE("a texture's maps go to their inputs, and a sky of any strength gives the brightness that is asked for") {
    const Scratch folder;
    for (const char* map : {"Color", "Roughness", "NormalGL", "NormalDX", "Displacement"})
        folder.write(fmt::format("textures/Wood/Wood_1K_{}.png", map), image(0.5f));
    folder.write("textures/damaged.jpg", "");
    ArrangementOptions options = three_boxes();
    options.textures = {folder / "textures"};
    options.skies = {folder.write("sky.hdr", image(40))};
    options.surroundings = Surroundings::floor;
    options.lamp_count = {0, 0};
    options.brightness = {2, 2};
    const Arranger arranger{options};
    for (int n = 0; n < 5; ++n) {
        const Scene scene = arranger.at(n).scene;
        const Material floor = scene.material(scene.find_material("floor"));
        CHECK_THAT(floor.texture("base_color").value().bitmap.name(), Contains("_Color"));
        CHECK_THAT(floor.texture("roughness").value().bitmap.name(), Contains("_Roughness"));
        CHECK_THAT(floor.texture("normal").value().bitmap.name(), Contains("_NormalGL"));
        CHECK(scene.sky().value().color.x * 40 == Approx(2));
    }
}

TEST_CASE("a bad option is refused by its name, and the progress callback can stop the reading") {
    const auto with = [](auto member, auto value) {
        ArrangementOptions options = three_boxes();
        options.*member = value;
        return Arranger{options};
    };
    CHECK_THROWS_WITH(with(&ArrangementOptions::object_count, CountRange{0, 3}), Contains("object_count is 0"));
    CHECK_THROWS_WITH(with(&ArrangementOptions::fov, Interval{50, 40}), Contains("fov runs from 50 down to 40"));
    CHECK_THROWS_WITH(with(&ArrangementOptions::upright, std::nan("")), Contains("upright"));
    CHECK_THROWS_WITH(with(&ArrangementOptions::views_per_layout, 0), Contains("views_per_layout"));
    CHECK_THROWS_WITH(with(&ArrangementOptions::elevation, Interval{-50, -10}), Contains("under the ground"));
    CHECK_THROWS_WITH(with(&ArrangementOptions::region, Box{{0, 0, 0}, {0, 1, 1}}), Contains("region is flat"));
    CHECK_THROWS_WITH(with(&ArrangementOptions::surface, "table"), Contains("backdrop"));
    CHECK_THROWS_WITH(with(&ArrangementOptions::backdrop_scene, Scene{}), Contains("no level triangle"));
    CHECK_THROWS_WITH(Arranger{ArrangementOptions{}}, Contains("at least one model"));
    CHECK_THROWS_AS(Arranger(three_boxes(), [](std::size_t, std::size_t) { throw std::range_error{"stop"}; }),
                    std::range_error);
}
