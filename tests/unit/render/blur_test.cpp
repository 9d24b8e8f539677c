#include <numeric>

#include <catch2/catch.hpp>

#include "controller/compiled_scene.h"
#include "scene/input_map.h"
#include "support/play.h"

using namespace angara;
using namespace angara::engine;
using namespace angara::test;

namespace {

constexpr int size = 32;

RenderSettings square(int samples) {
    return {.width = size, .height = size, .samples = samples, .max_bounces = 1, .filter = PixelFilter::box};
}

/// Node 1 is white on black, in a parallel view from -2 to 2.
Scene shadow_play(Geometry geometry) {
    Scene scene = scene_seen_from({0, 0, 5});
    scene.cameras[0] = {.projection = Projection::orthographic, .height = 4};
    Material white = matte_material("white", vec3{1});
    white.unlit = true;
    add_object(scene, "white", std::move(geometry), white);
    return scene;
}

/// Where a pixel's centre lies in that view.
glm::dvec2 centre_of(int pixel) {
    const int row = pixel / size;
    return (glm::dvec2{pixel % size, size - 1 - row} + 0.5) * (4.0 / size) - 2.0;
}

/// The root of the mean squared difference, over that of the reference's values.
double error_of(const std::vector<float>& image, const std::vector<float>& reference) {
    double error = 0, power = 0;
    for (std::size_t i = 0; i < image.size(); ++i) {
        error += std::pow(image[i] - reference[i], 2);
        power += std::pow(reference[i], 2);
    }
    return std::sqrt(error / power);
}

double sum_of(const std::vector<float>& image) { return std::accumulate(image.begin(), image.end(), 0.0); }

/// A ball (2) over a floor (1), seen from above, and a node for a light (3) that shines down.
Scene stage() {
    Scene scene = scene_seen_from({0, 0, 6});
    add_object(scene, "floor", card(20, 20), {});
    add_object(scene, "ball", make_sphere(0.5f, 12), {}, moved({0, 0, 0.8}));
    scene.nodes.push_back({.name = "light", .transform = moved({1, 0, 2.5})});
    return scene;
}

void add_lamp(Scene& scene, const Light& light) {
    scene.lights = {light};
    scene.nodes[3].light = 0;
}

void roll_ball(Scene& scene, double time) {
    scene.nodes[2].transform =
        moved({2 * time, time, 0.8}) * turned(3 * time, {0, 0, 1}) * glm::scale(dmat4{1}, {1.5 + time, 0.7, 1});
}

void swing_light(Scene& scene, double time) {
    scene.nodes[3].transform = moved({3 * time, 0.3, 2.5}) * turned(1.6 * time, {1, 0, 0});
}

/// The blurred picture is the mean of stills, up to noise, and the still in the middle is far from that.
void check_against_stills(const Scene& scene, const Play& play, RenderSettings settings = square(0),
                          const std::vector<std::string>& channels = {"R"}) {
    constexpr int stills = 32;
    std::vector<std::vector<float>> means(channels.size(), std::vector<float>(std::size_t{size} * size));
    settings.samples = 16;
    for (settings.seed = 0; settings.seed < stills; ++settings.seed) {
        const Image still = render(at_time(scene, play, (settings.seed + 0.5) / stills - 0.5), settings);
        for (std::size_t c = 0; c < channels.size(); ++c) {
            for (std::size_t i = 0; i < means[c].size(); ++i) means[c][i] += values(still, channels[c])[i] / stills;
        }
    }
    settings.samples = 512;
    const Image blurred = render(in_motion(scene, play, 1), settings),
                sharp = render(at_time(scene, play, 0), settings);
    for (std::size_t c = 0; c < channels.size(); ++c) {
        CAPTURE(channels[c]);
        CHECK(sum_of(values(blurred, channels[c])) == Approx(sum_of(means[c])).epsilon(0.005));
        CHECK(error_of(values(blurred, channels[c]), means[c]) < 0.025);
        CHECK(error_of(values(sharp, channels[c]), means[c]) > 0.075);
    }
}

} // namespace

TEST_CASE("a moving edge is a ramp as long as its way through the shutter") {
    const double far = GENERATE(0.0, 1e7);
    const bool camera_moves = GENERATE(false, true);
    CAPTURE(far, camera_moves);
    // The card's right edge passes x = 0 at 4 metres a frame.
    const Play play = [&](Scene& scene, double time) {
        scene.nodes[0].transform = moved({far + (camera_moves ? -4 * time : 0), 0, 5});
        scene.nodes[1].transform = moved({far - 10 + (camera_moves ? 0 : 4 * time), 0, 0});
    };
    RenderSettings settings = square(256);
    settings.aovs = {"depth", "opacity", "denoise"};
    const Image image = render(in_motion(shadow_play(card(20, 20)), play, 0.5), settings);

    for (int column = 0; column < size; ++column) {
        const double x = centre_of(column).x, ramp = std::clamp(0.5 - x / 2, 0.0, 1.0);
        const auto mean = [&](const char* channel) {
            double sum = 0;
            for (int row = 0; row < size; ++row) sum += values(image, channel)[row * size + column];
            return sum / size;
        };
        CAPTURE(x);
        CHECK(mean("R") == Approx(ramp).margin(0.005));
        CHECK(mean("opacity.Y") == Approx(ramp).margin(0.03));
        CHECK(mean("denoise.a.emission.Y") == Approx(ramp).margin(0.01));
        // Depth is that of the frame's own time.
        CHECK(mean("Z") == Approx(x < 0 ? 5 : 0));
    }
}

TEST_CASE("triangles that share an edge in the middle of the shutter may part") {
    // The halves of a card slide along their diagonal in opposite ways, and so never overlap.
    const Play play = [](Scene& scene, double time) {
        Geometry halves{.triangles = {{0, 1, 2}, {3, 4, 5}}};
        for (const int corner : {0, 1, 2, 0, 2, 3}) {
            const double way = halves.positions.size() < 3 ? time : -time;
            halves.positions.push_back(card(2, 2).positions[corner] + vec3{way, way, 0});
        }
        scene.meshes[0].parts[0].geometry = std::make_shared<const Geometry>(std::move(halves));
    };
    check_against_stills(shadow_play({}), play);
}

TEST_CASE("a wheel keeps its size however far it turns") {
    const double angle = GENERATE(pi / 2, pi, 4 * pi);
    CAPTURE(angle);
    Geometry spot = card(0.2f, 0.2f);
    for (vec3& position : spot.positions) position.x += 1.5f;
    const Play play = [&](Scene& scene, double time) { scene.nodes[1].transform = turned(angle * time, {0, 0, 1}); };
    const std::vector<float> red = values(render(in_motion(shadow_play(spot), play, 1), square(1024)), "R");

    double radius = 0, x = 0;
    for (int i = 0; i < size * size; ++i) {
        radius += red[i] * glm::length(centre_of(i)) / sum_of(red);
        x += red[i] * centre_of(i).x / sum_of(red);
    }
    CHECK(radius == Approx(1.5).epsilon(0.01));
    CHECK(x == Approx(1.5 * std::sin(angle / 2) / (angle / 2)).margin(0.04));
    CHECK(sum_of(red) * std::pow(4.0 / size, 2) == Approx(0.2 * 0.2).epsilon(0.04));
}

TEST_CASE("a blurred picture is the mean of stills") {
    Scene scene = stage();
    Play play = swing_light;
    SECTION("a ball and its shadow") {
        add_lamp(scene, {.type = LightType::point});
        play = roll_ball;
    }
    SECTION("a mirrored ball whose vertices and normals move") {
        add_lamp(scene, {.type = LightType::point});
        scene.nodes[2].transform *= glm::scale(dmat4{1}, {-1, 1, 1});
        play = [](Scene& now, double time) {
            const dmat4 way = moved({2 * time, 4 * time * time, 0}) * turned(3 * time, {0, 1, 0});
            Geometry ball = *now.meshes[1].parts[0].geometry;
            for (vec3& position : ball.positions) position = transform_point(way, position);
            for (vec3& normal : ball.normals) normal = glm::mat3{way} * normal;
            now.meshes[1].parts[0].geometry = std::make_shared<const Geometry>(std::move(ball));
        };
    }
    SECTION("a camera that turns and zooms") {
        add_lamp(scene, {.type = LightType::point});
        play = [](Scene& now, double time) {
            now.nodes[0].transform = turned(time, {0, 1, 1}) * moved({time, 0, 6});
            now.cameras[0].fov = glm::degrees(0.7 + 0.4 * time);
        };
    }
    SECTION("a point") { add_lamp(scene, {.type = LightType::point}); }
    SECTION("a spot") { add_lamp(scene, {.type = LightType::spot, .outer_angle = to_degrees(0.9f)}); }
    SECTION("a sphere") { add_lamp(scene, {.type = LightType::sphere, .radius = 0.4f}); }
    SECTION("a rectangle") { add_lamp(scene, {.type = LightType::rectangle}); }
    SECTION("a sun") { add_lamp(scene, {.type = LightType::sun, .angle = to_degrees(0.3f)}); }
    SECTION("a mirrored emitter") {
        Material glow = matte_material("glow", vec3{0});
        glow.set(Input::emission, 1);
        add_object(scene, "glow", card(1, 1), glow, glm::scale(dmat4{1}, {1, 1, -1}));
        scene.nodes.back().parent = 3;
    }
    check_against_stills(scene, play);
}

TEST_CASE("graphs, media and light passes move with their objects") {
    Scene scene = stage();
    add_lamp(scene, {.type = LightType::point});
    scene.materials = {matte_material("ball", vec3{1})};
    scene.meshes[1].parts[0].material = 0;
    RenderSettings settings = square(0);
    std::vector<std::string> channels{"R"};
    SECTION("a graph in object space") {
        engine::InputMap graph;
        const int position = graph.add(MapOp::position);
        graph.add(MapOp::add, {position, graph.add_constant(vec3{0.5f})});
        scene.materials[0].inputs[Input::base_color].graph = std::make_shared<const engine::InputMap>(graph);
    }
    SECTION("smoke") {
        scene.materials[0].set(Input::ior, 1);
        scene.materials[0].set(Input::transmission, 1);
        scene.materials[0].interior = Medium{{4, 4, 4}};
    }
    SECTION("a pass") {
        settings.aovs = {"direct"};
        channels.emplace_back("direct.R");
    }
    check_against_stills(scene, roll_ball, settings, channels);
}

TEST_CASE("blur has the same bits on two workers") {
    Scene scene = stage();
    add_lamp(scene, {.type = LightType::rectangle});
    const Play play = [](Scene& now, double time) {
        roll_ball(now, time);
        swing_light(now, time);
    };
    scene = in_motion(scene, play, 0.5);
    RendererOptions options{fmt::format("{0},{0}", device().info().index), cache_options()};
    options.pool_size = 256;
    const Image shared = Renderer{options}.render(SceneController{}.compile(scene), square(32)).image;
    CHECK((values(shared, "R") == values(render(scene, square(32)), "R")));
}

TEST_CASE("an open shutter changes nothing where nothing moves") {
    Scene scene = stage();
    add_lamp(scene, {.type = LightType::point});
    const Scene open = in_motion(
        scene, [](Scene&, double) {}, 1);
    CHECK_FALSE(SceneController{}.compile(open)->has_blur);
    CHECK((values(render(open, square(4)), "R") == values(render(scene, square(4)), "R")));
}

TEST_CASE("an object that grows from nothing within the shutter is shown at the frame's own time") {
    const Play play = [](Scene& scene, double time) {
        scene.nodes[1].transform = glm::scale(dmat4{1}, dvec3{time < 0 ? 0.0 : 1.0});
    };
    const std::vector<float> red = values(render(in_motion(shadow_play(card(2, 2)), play, 1), square(4)), "R");
    CHECK(sum_of(red) == Approx(size * size / 4.0));
}
