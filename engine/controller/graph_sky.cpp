#include "controller/graph_sky.h"

#include <algorithm>
#include <numbers>

#include <tbb/parallel_for.h>

#include "controller/inputmap/evaluate.h"
#include "controller/light/atmosphere.h"
#include "scene/graph_checks.h"

namespace angara::engine {
namespace {

constexpr int least_width = 1024, greatest_width = 4096;
constexpr const char* where = "the sky's graph";

/// As `run_sky_graph` of kernels/inputmap/run.cl, for a sky that is not turned. `place` is on the map.
GraphPoint point_at(const vec2& place) {
    constexpr float pi = std::numbers::pi_v<float>;
    const float around = 2 * pi * (place.x - 0.5f), sine = std::sin(pi * place.y);
    const vec3 direction{std::cos(around) * sine, std::cos(pi * place.y), std::sin(around) * sine};
    const vec3 across{-std::sin(around), 0, std::cos(around)};

    GraphPoint point = plain_point();
    point.position = direction;
    point.to_object = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};
    point.object_position = nodes::to_local(point.to_object, direction);
    point.basis = {across, glm::cross(across, direction), -direction};
    point.geometric_normal = point.incoming = -direction;
    return point;
}

/// What the sky would be without its graph.
struct OwnLight {
    std::shared_ptr<const Bitmap> map;
    std::optional<SkySun> sun;
};

OwnLight own_light(const Sky& sky) {
    std::optional<BakedDaylight> baked = bake_outdoor_sky(sky);
    if (!baked) return {map_of(sky)};
    return {std::make_shared<const Bitmap>(std::move(baked->map)), baked->sun};
}

/// Its "sky" nodes read `own_map`, and are white without one.
GraphProgram compile_sky_graph(InputMap graph, const std::shared_ptr<const Bitmap>& own_map) {
    check_graph(graph, GraphRole::sky, where);
    for (MapNode& node : graph.nodes) {
        if (node.op != MapOp::sky) continue;
        if (own_map) {
            node.op = MapOp::environment_texture;
            node.texture = {.bitmap = own_map, .srgb = true, .wrap_v = Wrap::clamp};
        } else {
            node = {.value = vec3{1}};
        }
    }
    return compile_graph(std::array{GraphOutput{&graph, InputKind::color, where}});
}

/// Equirectangular, and about as fine as the finest texture.
Bitmap bake_sky_graph(const GraphProgram& program) {
    int finest = least_width;
    for (const Texture& texture : program.textures) finest = std::max(finest, texture.bitmap->width);
    // A texel is the mean of several points where a texture is finer, so that a small sun keeps its light.
    const int points = (finest + greatest_width - 1) / greatest_width;
    const int width = finest / points, height = width / 2;

    Bitmap map{where, width, height, 3, SampleType::float32};
    map.samples.resize(sizeof(vec3) * width * height);
    const GraphSurroundings surroundings;
    tbb::parallel_for(0, height, [&](int y) {
        for (int x = 0; x < width; ++x) {
            vec3 mean{0};
            for (int i = 0; i < points * points; ++i) {
                const vec2 within = (vec2{i % points, i / points} + 0.5f) / static_cast<float>(points);
                const GraphPoint point = point_at((vec2{x, y} + within) / vec2{width, height});
                mean +=
                    glm::max(evaluate_graph(program, point, surroundings), 0.0f) / static_cast<float>(points * points);
            }
            std::memcpy(&map.samples[sizeof mean * (std::size_t{1} * y * width + x)], &mean, sizeof mean);
        }
    });
    return map;
}

} // namespace

GraphProgram sky_program(const Sky& sky) { return compile_sky_graph(*graph_of(sky), own_light(sky).map); }

CompiledSky compile_graph_sky(const Sky& sky) {
    const OwnLight own = own_light(sky);
    Bitmap map = bake_sky_graph(compile_sky_graph(*graph_of(sky), own.map));
    CompiledSky compiled = compile_sky(Sky{.map = handle_of(std::make_shared<const Bitmap>(std::move(map)))});
    compiled.plain.sun = own.sun;
    adjust_sky(compiled, to_engine(sky.color), to_radians(sky.rotation));
    return compiled;
}

} // namespace angara::engine
