#include "controller/graph_sky.h"

#include <algorithm>
#include <numbers>

#include <tbb/parallel_for.h>

#include "angara/fields.h"
#include "controller/inputmap/evaluate.h"
#include "controller/light/atmosphere.h"
#include "image/udim.h"
#include "scene/graph_checks.h"

namespace angara::engine {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr int least_width = 1024, greatest_width = 4096;
constexpr const char* where = "the sky's graph";
/// Light samples are of no kind.
constexpr std::uint32_t light_sample = 0;

/// `place` is on the map.
vec3 direction_at(const vec2& place) {
    const float around = 2 * pi * (place.x - 0.5f), sine = std::sin(pi * place.y);
    return {std::cos(around) * sine, std::cos(pi * place.y), std::sin(around) * sine};
}

vec3 level_normal(const vec3& direction) { return nodes::unit_or({-direction.z, 0, direction.x}, {0, 0, 1}); }

/// As `run_sky_graph` of kernels/inputmap/run.cl, for a sky that is not turned.
vec3 sky_radiance(const GraphProgram& program, const vec3& direction, std::uint32_t ray_kind) {
    GraphPoint point = plain_point();
    point.position = direction;
    point.to_object = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};
    point.object_position = nodes::to_local(point.to_object, direction);
    point.basis = {level_normal(direction), glm::cross(level_normal(direction), direction), -direction};
    point.geometric_normal = point.incoming = -direction;
    point.ray_kind = ray_kind;
    point.ray_depth = ray_kind == RAY_CAMERA ? 0 : 1;
    return glm::max(evaluate_graph(program, point), 0.0f);
}

/// The irradiance that its disc gives for each unit of radiance.
float disc_size(const SkySun& sun) { return pi * nodes::sqr(std::sin(0.5f * sun.angle)); }

/// Appends the sun's radiance in the point's direction, and returns its node.
int add_sun(InputMap& graph, const SkySun& sun) {
    // A little narrower than the light that stands for it, so that rounding puts none of it outside that.
    const float widest_chord = 0.999f * 2 * std::sin(0.25f * sun.angle);
    const int direction = graph.add({.op = MapOp::position, .space = MapSpace::world});
    const int chord = graph.add(MapOp::subtract, {direction, graph.add_constant(sun.direction)});
    return graph.add(MapOp::select,
                     {graph.add_constant(sun.irradiance / disc_size(sun)), graph.add_constant(vec3{0}),
                      graph.add(MapOp::dot, {chord, chord}), graph.add_constant(vec3{widest_chord * widest_chord})});
}

/// Its "sky" nodes read `own_map`, and are white without one.
GraphProgram compile_sky_graph(InputMap graph, const std::shared_ptr<const Bitmap>& own_map,
                               const std::optional<SkySun>& sun) {
    const int output = graph.output;
    for (const int index : check_graph(graph, GraphRole::sky, where)) {
        if (graph.nodes[index].op != MapOp::sky) continue;
        MapNode own = graph.nodes[index];
        own.op = MapOp::environment_texture;
        own.texture = {.bitmap = own_map, .srgb = true, .wrap_v = Wrap::clamp, .decode_first = true};
        int light = own_map ? graph.add(std::move(own)) : graph.add_constant(vec3{1});
        if (sun) {
            // Unlike a plain sum, this one is a colour.
            light = graph.add(MapOp::mix_color, {graph.add_constant(vec3{1}), light, add_sun(graph, *sun)});
            graph.nodes[light].options["blend"] = "add";
        }
        graph.nodes[index] = graph.nodes[light];
    }
    graph.output = output;
    return compile_graph(std::array{GraphOutput{&graph, InputKind::color, where}});
}

/// Equirectangular, and about as fine as the finest texture.
Bitmap bake_sky_graph(const GraphProgram& program) {
    int finest = least_width;
    for (const Texture& texture : program.textures) finest = std::max(finest, engine::greatest_width(*texture.bitmap));
    // A texel is the mean of several points where a texture is finer, so that a small sun keeps its light.
    const int points = (finest + greatest_width - 1) / greatest_width;
    const int width = finest / points, height = width / 2;

    Bitmap map{where, width, height, 3, SampleType::float32};
    map.samples.resize(sizeof(vec3) * width * height);
    tbb::parallel_for(0, height, [&](int y) {
        for (int x = 0; x < width; ++x) {
            vec3 mean{0};
            for (int i = 0; i < points * points; ++i) {
                const vec2 within = (vec2{i % points, i / points} + 0.5f) / static_cast<float>(points);
                const vec3 direction = direction_at((vec2{x, y} + within) / vec2{width, height});
                mean += sky_radiance(program, direction, light_sample) / static_cast<float>(points * points);
            }
            std::memcpy(&map.samples[sizeof mean * (std::size_t{1} * y * width + x)], &mean, sizeof mean);
        }
    });
    return map;
}

/// What the graph makes of the sun: the mean over its disc, which a cloud may partly cover.
SkySun sun_through_graph(const SkyPrograms& programs, SkySun sun) {
    constexpr int points = 64;
    const vec3 right = level_normal(sun.direction), up = glm::cross(right, sun.direction);
    vec3 sum{0};
    for (int i = 0; i < points; ++i) {
        // A Fibonacci spiral.
        const auto n = static_cast<float>(i);
        const float sine = std::sin(0.5f * sun.angle) * std::sqrt((n + 0.5f) / points);
        const float around = 2 * pi * n / std::numbers::phi_v<float>;
        const vec3 direction =
            sun.direction * std::sqrt(1 - sine * sine) + (right * std::cos(around) + up * std::sin(around)) * sine;
        sum += sky_radiance(programs.with_sun, direction, light_sample) -
               sky_radiance(programs.without_sun, direction, light_sample);
    }
    sun.irradiance = glm::max(sum, 0.0f) * (disc_size(sun) / points);
    sun.is_in_graph = true;
    return sun;
}

/// About the greatest radiance that any kind of ray finds, which the baked map need not hold.
vec3 brightest_for_rays(const SkyPrograms& programs) {
    constexpr int side = 32;
    constexpr std::array kinds{RAY_CAMERA, RAY_DIFFUSE | RAY_REFLECTION, RAY_GLOSSY | RAY_SINGULAR | RAY_REFLECTION,
                               RAY_GLOSSY | RAY_SINGULAR | RAY_TRANSMISSION};
    vec3 brightest{0};
    for (const std::uint32_t kind : kinds) {
        const auto include = [&](const vec3& direction) {
            brightest = glm::max(brightest, sky_radiance(programs.with_sun, direction, kind));
        };
        for (int i = 0; i < side * side; ++i) include(direction_at((vec2{i % side, i / side} + 0.5f) / float{side}));
        if (programs.own_sun) include(programs.own_sun->direction);
    }
    return brightest;
}

} // namespace

bool same_own_light(const Sky& a, const Sky& b) {
    return map_of(a) == map_of(b) && equal_fields(daylight_fields, a.daylight, b.daylight) &&
           equal_fields(atmosphere_fields, a.atmosphere, b.atmosphere);
}

SkyPrograms compile_sky_programs(const Sky& sky, const SkyPrograms* last) {
    SkyPrograms programs{sky, map_of(sky)};
    if (last != nullptr && same_own_light(sky, last->source)) {
        programs.own_map = last->own_map;
        programs.own_sun = last->own_sun;
    } else if (std::optional<BakedDaylight> baked = bake_outdoor_sky(sky)) {
        programs.own_map = std::make_shared<const Bitmap>(std::move(baked->map));
        programs.own_sun = baked->sun;
    }
    programs.with_sun = compile_sky_graph(*graph_of(sky), programs.own_map, programs.own_sun);
    programs.without_sun = compile_sky_graph(*graph_of(sky), programs.own_map, std::nullopt);
    return programs;
}

CompiledSky compile_graph_sky(const SkyPrograms& programs) {
    CompiledSky compiled =
        compile_sky(Sky{.map = handle_of(std::make_shared<const Bitmap>(bake_sky_graph(programs.without_sun)))});
    if (programs.own_sun) compiled.plain.sun = sun_through_graph(programs, *programs.own_sun);
    compiled.plain.brightest = glm::max(compiled.plain.brightest, brightest_for_rays(programs));
    return compiled;
}

} // namespace angara::engine
