// Triangles, lamps and the tree that chooses among them.
#include <algorithm>
#include <numbers>
#include <numeric>

#include <catch2/catch.hpp>

#include "base/hash.h"
#include "kernels/light/probe.h"
#include "support/chi_square.h"

using namespace angara;
using namespace angara::engine;
using namespace angara::test;

namespace {

constexpr double pi = std::numbers::pi;
constexpr vec3 color{3, 2, 1};

/// Lambert's formula, for a polygon of radiance 1 above the receiver's horizon.
double polygon_irradiance(const Receiver& receiver, const std::vector<vec3>& corners) {
    double sum = 0;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const dvec3 a = dvec3{corners[i]} - dvec3{receiver.position};
        const dvec3 b = dvec3{corners[(i + 1) % corners.size()]} - dvec3{receiver.position};
        const dvec3 pole = glm::cross(a, b);
        sum += std::atan2(glm::length(pole), glm::dot(a, b)) * glm::dot(glm::normalize(pole), dvec3{receiver.normal});
    }
    return std::abs(sum) / 2;
}

void check_all_ways(const Irradiance& found, const dvec3& expected) {
    CHECK(relative_error(found.by_lights, expected) < 0.003);
    CHECK(relative_error(found.by_directions, expected) < 0.01);
    CHECK(relative_error(found.by_both, expected) < 0.003);
}

/// Faces down.
EmissiveTriangle ceiling_triangle(float height, float scale = 1) {
    return {{vec3{-1, height, -0.5f} * scale, vec3{1.5f, height, -1} * scale, vec3{0.2f, height, 1} * scale}, color};
}

double triangle_irradiance(const Receiver& receiver, const EmissiveTriangle& triangle) {
    return polygon_irradiance(receiver, {triangle.vertices[0], triangle.vertices[1], triangle.vertices[2]});
}

/// Of every size and direction, in a cube 10 wide. A third are double-sided.
std::vector<EmissiveTriangle> scattered_triangles(std::size_t count) {
    const std::vector<vec3> u = random_numbers(4 * count, 2);
    std::vector<EmissiveTriangle> triangles;
    for (std::size_t i = 0; i < count; ++i) {
        const vec3 corner = 10.0f * u[4 * i] - 5.0f;
        const float size = 0.05f + 3 * std::pow(u[4 * i + 3].x, 4.0f);
        triangles.push_back({{corner, corner + size * (u[4 * i + 1] - 0.5f), corner + size * (u[4 * i + 2] - 0.5f)},
                             u[4 * i + 3] + 0.01f,
                             i % 3 == 0,
                             static_cast<std::uint32_t>(i + 100)});
    }
    return triangles;
}

double spot_falloff(const Light& light, double cosine) {
    if (light.type != LightType::spot) return 1;
    const double inner = std::cos(glm::radians(light.inner_angle)), outer = std::cos(glm::radians(light.outer_angle));
    return std::pow(std::clamp((cosine - outer) / (inner - outer), 0.0, 1.0), 2);
}

/// Of a point or spot without a radius.
dvec3 point_irradiance(const Receiver& receiver, const PlacedLight& placed) {
    const dvec3 offset = dvec3{placed.transform[3]} - dvec3{receiver.position}, wi = glm::normalize(offset);
    const double falloff = spot_falloff(placed.light, glm::dot(wi, dvec3{placed.transform[2]}));
    return dvec3{emission_of(placed.light)} * falloff * std::max(glm::dot(wi, dvec3{receiver.normal}), 0.0) /
           glm::dot(offset, offset);
}

/// Street lamps 3 to 4 high over a square 200 wide. Every other one is a spot.
LightScene town(std::size_t count, float radius) {
    const std::vector<vec3> u = random_numbers(2 * count, 3);
    LightScene scene;
    for (std::size_t i = 0; i < count; ++i) {
        const Light light{.type = i % 2 == 0 && radius == 0 ? LightType::spot : LightType::point,
                          .color = to_public(u[2 * i] + 0.1f),
                          .radius = radius,
                          .inner_angle = to_degrees(0.4f),
                          .outer_angle = to_degrees(0.9f)};
        scene.lights.push_back(
            place(light, u[2 * i + 1] * vec3{200, 1, 200} + vec3{-100, 3, -100}, u[2 * i] - vec3{0.5f, 1.5f, 0.5f}));
    }
    return scene;
}

int depth_below(const gpu::LightNode* nodes, std::uint32_t index) {
    const auto branch = [&](std::uint32_t flags, std::uint32_t link) {
        return (flags & (CLUSTER_TRIANGLE | CLUSTER_LAMP)) != 0 ? 0 : depth_below(nodes, link);
    };
    const gpu::LightNode& node = nodes[index];
    return 1 + std::max(branch(node.flags, node.left_link), branch(node.flags >> 16, node.right_link));
}

} // namespace

TEST_CASE("the lights' structs have the same size on host and device") {
    CHECK(device_struct_sizes() == std::vector<std::uint32_t>{sizeof(gpu::SkyLayout), sizeof(gpu::SunLight),
                                                              sizeof(gpu::TriangleLight), sizeof(gpu::Lamp),
                                                              sizeof(gpu::LightNode), sizeof(gpu::LightLayout)});
}

TEST_CASE("a triangle gives the irradiance of Lambert's formula, from millimetres to kilometres") {
    const float scale = GENERATE(1e-3f, 1.0f, 1e3f), height = GENERATE(0.02f, 1.0f, 3.0f);
    CAPTURE(scale, height);
    const EmissiveTriangle triangle = ceiling_triangle(height, scale);
    const Receiver receiver{vec3{0.3f, 0, 0.1f} * scale};
    check_all_ways(LightProbe{{{triangle}}}.irradiance(receiver),
                   dvec3{color} * triangle_irradiance(receiver, triangle));
}

TEST_CASE("far and thin triangles give the irradiance of Lambert's formula") {
    const EmissiveTriangle triangle =
        GENERATE(ceiling_triangle(20), ceiling_triangle(25), ceiling_triangle(1e5f),
                 EmissiveTriangle{{{-1, 0.05f, 0}, {1, 0.05f, 0}, {1, 0.05f, 0.002f}}, color});
    const Irradiance found = LightProbe{{{triangle}}}.irradiance({});
    CHECK(relative_error(found.by_lights, dvec3{color} * triangle_irradiance({}, triangle)) < 0.003);
    CHECK(relative_error(found.by_both, dvec3{color} * triangle_irradiance({}, triangle)) < 0.003);
}

TEST_CASE("only a double-sided triangle shines from its back, and none on itself") {
    EmissiveTriangle triangle = ceiling_triangle(1);
    const Receiver above{{0, 2, 0}, {0, -1, 0}}, upon{{0, std::nextafter(1.0f, 2.0f), 0}, vec3{0}};
    CHECK(LightProbe{{{triangle}}}.irradiance(above, 256).by_both == dvec3{0});
    triangle.double_sided = true;
    const LightProbe probe{{{triangle}}};
    check_all_ways(probe.irradiance(above), dvec3{color} * triangle_irradiance(above, triangle));
    CHECK(probe.irradiance(upon, 256).by_lights == dvec3{0});
}

TEST_CASE("triangles without area, light or finite corners are never sampled") {
    const EmissiveTriangle good = ceiling_triangle(1);
    std::vector<EmissiveTriangle> triangles(4, good);
    triangles[0].vertices[1] = triangles[0].vertices[0];
    triangles[1].radiance = vec3{0};
    triangles[3].vertices[2].x = NAN;
    const LightProbe probe{{triangles}};
    const auto samples = probe.sample({}, even_numbers(256));
    CHECK(std::ranges::all_of(samples, [](const Sampled& s) { return s.pdf > 0 && s.triangle == 2; }));
    for (const Met& met : probe.meet({}, {{{0, 1, 0}, 1, 0}, {{0, 1, 0}, 1, 1}, {{0, 1, 0}, 1, 3}}))
        CHECK(met.pdf == 0);
}

TEST_CASE("a scene without lights gives no sample") { CHECK(LightProbe{{}}.sample({}, {vec3{0.5f}}).at(0).pdf == 0); }

TEST_CASE("a triangle's sample names its point, and has the pdf that a ray to it is given") {
    const std::vector<EmissiveTriangle> triangles = scattered_triangles(3000);
    const LightProbe probe{{triangles, {place({.type = LightType::sun}, {})}}};
    const Receiver receiver{{0.5f, -1, 2}, GENERATE(vec3{0}, vec3{0.6f, 0.8f, 0})};
    std::vector<Sampled> samples = probe.sample(receiver, random_numbers(20000));
    std::erase_if(samples, [](const Sampled& s) { return s.pdf == 0 || s.triangle == NO_INDEX; });
    REQUIRE(samples.size() > 5000);

    std::vector<Ray> rays;
    float worst_point = 0, worst_pdf = 0;
    for (const Sampled& s : samples) {
        const vec3* v = triangles[s.triangle].vertices;
        const vec3 point = v[0] + (v[1] - v[0]) * s.barycentrics.x + (v[2] - v[0]) * s.barycentrics.y;
        worst_point = std::max(worst_point, glm::distance(point, receiver.position + xyz(s.wi) * s.distance));
        rays.push_back({xyz(s.wi), s.distance, s.triangle});
    }
    const std::vector<Met> met = probe.meet(receiver, rays);
    for (std::size_t i = 0; i < met.size(); ++i)
        worst_pdf = std::max(worst_pdf, std::abs(met[i].pdf / samples[i].pdf - 1));
    CHECK(worst_point < 1e-3f);
    CHECK(worst_pdf < 1e-3f);
    CHECK(std::ranges::all_of(samples, [](const Sampled& s) { return s.instance == s.triangle + 100; }));
}

TEST_CASE("inside a glowing box, irradiance is pi times radiance") {
    LightScene box;
    for (int face = 0; face < 6; ++face) {
        vec3 out{0}, x{0}, y{0};
        out[face % 3] = y[(face + 1) % 3] = face < 3 ? 1 : -1;
        x[(face + 2) % 3] = 1;
        box.triangles.push_back({{out - x - y, out + x - y, out + x + y}, color});
        box.triangles.push_back({{out - x - y, out + x + y, out - x + y}, color});
    }
    const Receiver receiver =
        GENERATE(Receiver{{0.2f, -1, 0.5f}}, Receiver{{0.99f, -1, 0.98f}}, Receiver{{0, 0, 0}, {0.6f, 0, 0.8f}});
    check_all_ways(LightProbe{box}.irradiance(receiver), dvec3{color} * pi);
}

TEST_CASE("points and spots follow the inverse square law and glTF's falloff") {
    const Light light{.type = GENERATE(LightType::point, LightType::spot),
                      .color = to_public(color),
                      .inner_angle = to_degrees(0.2f),
                      .outer_angle = to_degrees(0.6f)};
    PlacedLight placed = place(light, {0, 2, 0});
    placed.group = 3;
    const LightProbe probe{{{}, {placed}}};
    CHECK(!probe.lights().has_lamp_shapes);
    for (const float x : {0.0f, 0.8f, 1.3f, 2.0f}) {
        const Receiver receiver{{x, 0, 0}};
        CHECK(relative_error(probe.irradiance(receiver, 64).by_both, point_irradiance(receiver, placed)) < 1e-4);
    }
    const Sampled sampled = probe.sample({}, {vec3{0.5f}}).at(0);
    CHECK((sampled.is_delta == 1 && sampled.group == 3 && sampled.distance == Approx(2)));
}

TEST_CASE("a sphere gives pi L sin^2 of its angular radius, and a point with a radius as much as one without") {
    const vec3 centre{1, 2, 0};
    const double cosine = 2 / std::sqrt(5.0);
    PlacedLight sphere = place({.type = LightType::sphere, .color = to_public(color), .radius = 0.4f}, centre);
    for (int axis = 0; axis < 3; ++axis) sphere.transform[axis] *= 2;
    check_all_ways(LightProbe{{{}, {sphere}}}.irradiance({}), dvec3{color} * (pi * 0.64 / 5 * cosine));
    check_all_ways(LightProbe{{{}, {sphere}}}.irradiance({centre + 0.3f}), dvec3{color} * pi);

    const Light bulb{.type = GENERATE(LightType::point, LightType::spot),
                     .color = to_public(color),
                     .radius = 0.8f,
                     .inner_angle = to_degrees(1),
                     .outer_angle = to_degrees(1.2f)};
    check_all_ways(LightProbe{{{}, {place(bulb, centre)}}}.irradiance({}), dvec3{color} * (cosine / 5));
    const PlacedLight speck = place({.color = to_public(color), .radius = 1e-5f}, centre);
    CHECK(relative_error(LightProbe{{{}, {speck}}}.irradiance({}, 64).by_lights, dvec3{color} * (cosine / 5)) < 1e-4);
}

TEST_CASE("a point with soft falloff is a disc that faces the receiver, also within its radius") {
    const float radius = GENERATE(0.5f, 3.0f);
    const Light bulb{.color = to_public(color), .radius = radius, .soft_falloff = true};
    check_all_ways(LightProbe{{{}, {place(bulb, {0, 2, 0})}}}.irradiance({}), dvec3{color} / (4.0 + radius * radius));
}

TEST_CASE("a rectangle gives the irradiance of Lambert's formula, also sheared and mirrored") {
    const float height = GENERATE(0.05f, 2.0f, 40.0f);
    PlacedLight placed =
        place({.type = LightType::rectangle, .color = to_public(color), .size = {2, 1}}, {0.4f, height, 0.2f});
    if (GENERATE(false, true)) placed.transform[0] = 0.5 * placed.transform[1] - placed.transform[0];
    std::vector<vec3> corners;
    for (const vec2 p : {vec2{-1, -0.5f}, vec2{1, -0.5f}, vec2{1, 0.5f}, vec2{-1, 0.5f}}) {
        corners.push_back(transform_point(placed.transform, {p, 0}));
    }
    const LightProbe probe{{{}, {placed}}};
    const Irradiance found = probe.irradiance({});
    const dvec3 expected = dvec3{color} * polygon_irradiance({}, corners);
    if (height < 10) check_all_ways(found, expected);
    CHECK(relative_error(found.by_both, expected) < 0.003);
    CHECK(probe.irradiance({{0, 50, 0}, vec3{0}}, 256).by_both == dvec3{0});
}

TEST_CASE("a disc overhead gives pi L r^2 / (r^2 + h^2)") {
    const double height = GENERATE(0.1, 1.0, 3.0);
    const PlacedLight disc = place({.type = LightType::disc, .color = to_public(color), .radius = 1}, {0, height, 0});
    check_all_ways(LightProbe{{{}, {disc}}}.irradiance({}), dvec3{color} * (pi / (1 + height * height)));
}

TEST_CASE("rays meet lamps within their reach, and the camera only the visible ones") {
    PlacedLight near = place({.type = LightType::disc, .color = {1, 1, 1}, .radius = 1, .visible = true}, {0, 1, 0});
    near.group = 5;
    const PlacedLight far = place({.type = LightType::sphere, .color = {2, 2, 2}, .radius = 1}, {0, 4, 0});
    const vec3 up{0, 1, 0};
    const std::vector<Met> met =
        LightProbe{{{}, {near, far}}}.meet({}, {{up, 0.9f}, {up, 1}, {up, 3.1f}, {up, 9, NO_INDEX, true}});
    CHECK(met[0].count == 0);
    CHECK((met[1].radiance.x == 1 && met[1].group == 5 && met[1].distance == Approx(1)));
    CHECK(met[2].radiance.x == 3);
    CHECK(met[3].radiance.x == 1);
}

TEST_CASE("lamps of every shape are sampled with the pdf that rays meeting them are given") {
    const LightScene scene{{},
                           {place({.type = LightType::sphere, .radius = 1}, {2, 1, 0}),
                            place({.type = LightType::rectangle, .size = {2, 3}}, {-1, 0.5f, 1}, {1, 0, -1}),
                            place({.type = LightType::disc, .radius = 1.5f}, {0, -1, 0}, {0.2f, 1, 0}),
                            place({.type = LightType::disc, .radius = 1}, {0, 3, -1}),
                            place({.type = LightType::sun, .angle = to_degrees(0.8f)}, {}, {0, 0.3f, 1})}};
    const LightProbe probe{scene};
    const Receiver receiver{vec3{0}, vec3{0}};
    const SphereGrid grid{10, 48};
    std::vector<Ray> rays;
    for (const vec3& direction : grid.nodes()) rays.push_back({direction});
    std::vector<float> density;
    for (const Met& met : probe.meet(receiver, rays)) density.push_back(met.pdf);
    constexpr std::size_t attempts = 50000;
    std::vector<vec3> directions;
    for (const Sampled& s : probe.sample(receiver, random_numbers(attempts))) {
        if (s.pdf > 0) directions.push_back(xyz(s.wi));
    }
    CHECK(grid.p_value(directions, attempts, density) > significance);
}

TEST_CASE("the tree's probabilities sum to at most 1, and are positive for every triangle that can give light") {
    const std::vector<EmissiveTriangle> triangles = scattered_triangles(5000);
    const LightProbe probe{{triangles}};
    const auto* stored = probe.lights().arena.at<gpu::TriangleLight>(probe.lights().layout.triangles);
    const std::vector<vec3> u = random_numbers(40, 5);
    for (std::size_t i = 0; i < u.size(); i += 2) {
        const Receiver receiver{14.0f * u[i] - 7.0f, i % 8 == 0 ? vec3{0} : glm::normalize(u[i + 1] - 0.5f)};
        const std::vector<float> probabilities = probe.leaf_probabilities(receiver);
        CHECK(std::accumulate(probabilities.begin(), probabilities.end(), 0.0) <= 1.00001);
        int missed = 0;
        for (std::size_t t = 0; t < triangles.size(); ++t) {
            const auto& v = triangles[t].vertices;
            const float height =
                glm::dot(glm::normalize(glm::cross(v[1] - v[0], v[2] - v[0])), receiver.position - v[0]);
            const bool faces = (triangles[t].double_sided ? std::abs(height) : height) > 1e-4f;
            const bool risen = std::ranges::any_of(
                v, [&](const vec3& p) { return glm::dot(receiver.normal, p - receiver.position) >= 0; });
            if (faces && risen && probabilities.at(stored[t].leaf & ~TRIANGLE_LIGHT_DOUBLE_SIDED) == 0) ++missed;
        }
        CHECK(missed == 0);
    }
}

TEST_CASE("the tree chooses each triangle as often as its probability says") {
    const LightProbe probe{{scattered_triangles(5000)}};
    const auto* stored = probe.lights().arena.at<gpu::TriangleLight>(probe.lights().layout.triangles);
    const Receiver receiver{{1, 2, -1}, {0, 0.6f, 0.8f}};
    constexpr std::size_t count = 500000;
    std::vector<double> expected, observed(5001);
    for (const float probability : probe.leaf_probabilities(receiver)) expected.push_back(double{probability} * count);
    expected.push_back(count - std::accumulate(expected.begin(), expected.end(), 0.0));
    for (const Sampled& s : probe.sample(receiver, random_numbers(count))) {
        ++observed.at(s.triangle == NO_INDEX ? 5000 : stored[s.triangle].leaf & ~TRIANGLE_LIGHT_DOUBLE_SIDED);
    }
    CHECK(chi_square_p_value(observed, expected) > significance);
}

TEST_CASE("10,000 lamps give the sum of their irradiances, with a tenth of the noise of choosing by intensity") {
    const float radius = GENERATE(0.0f, 0.3f);
    const LightScene scene = town(10000, radius);
    const LightProbe probe{scene};
    for (const Receiver& receiver : {Receiver{{3, 0, 7}}, Receiver{{-90, 0, 40}}}) {
        dvec3 expected{0};
        double intensity = 0, squares = 0;
        for (const PlacedLight& placed : scene.lights) {
            const dvec3 irradiance = point_irradiance(receiver, placed);
            expected += irradiance;
            intensity += grey(emission_of(placed.light));
            squares += std::pow(grey(irradiance), 2) / grey(emission_of(placed.light));
        }
        const Irradiance found = probe.irradiance(receiver);
        CHECK(relative_error(found.by_lights, expected) < 0.01);
        CHECK(relative_error(found.by_both, expected) < 0.01);
        CHECK(found.deviation < 0.1 * std::sqrt(intensity * squares / std::pow(grey(expected), 2) - 1));
    }
}

TEST_CASE("lamps in one place, or ever further apart, make a tree of bounded depth that finds them all") {
    LightScene scene;
    const bool together = GENERATE(false, true);
    for (int i = 0; i < 80; ++i) {
        const float height = together ? 2 : 1e-6f * std::pow(1.6f, static_cast<float>(i));
        scene.lights.push_back(place({.type = LightType::disc, .radius = 0.5f * height}, {0, height, 0}));
    }
    const LightProbe probe{scene};
    CHECK(depth_below(probe.lights().arena.at<gpu::LightNode>(probe.lights().layout.nodes), 0) <= LIGHT_TREE_MAX_DEPTH);
    CHECK(probe.meet({}, {{{0, 1, 0}}}).at(0).count == 80);
}

TEST_CASE("the same lights compile to the same bytes") {
    const std::vector<EmissiveTriangle> triangles = scattered_triangles(20000);
    const CompiledLights first = compile_lights(triangles, {}, {}, 0), second = compile_lights(triangles, {}, {}, 0);
    CHECK(digest(first.arena.bytes()) == digest(second.arena.bytes()));
}

TEST_CASE("a panel with a spread is sampled only where it can shine on the receiver") {
    const LightType type = GENERATE(LightType::rectangle, LightType::disc);
    const double spread = GENERATE(0.0, 2.0, 40.0);
    CAPTURE(type, spread);
    // It fills the cone above the receiver, so the irradiance is that of an endless panel.
    const Light light{.type = type, .color = to_public(color), .radius = 1, .size = {2, 3}, .spread = spread};
    const Irradiance found = LightProbe{{{}, {place(light, {0.3f, 1, -0.2f})}}}.irradiance({});
    CHECK(relative_error(found.by_lights, dvec3{color} * pi) < 0.003);
    // A cone over the square around it has a relative deviation of 0.95.
    CHECK(found.deviation < 1);
    if (spread == 40) check_all_ways(found, dvec3{color} * pi);
}
