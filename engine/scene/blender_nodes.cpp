// The order of a row's operands, options and choices is the one that its function in kernels/shared/nodes reads.
#include "scene/blender_nodes.h"

#include "scene/node_lookups.h"

namespace angara::engine {
namespace {

using namespace rows;
using Table = std::vector<MapOpInfo>;

constexpr ValueType a_number = ValueType::number, a_color = ValueType::color, a_vector = ValueType::vector;
constexpr vec3 zero{0}, one{1};

Table textures() {
    const MapOperandInfo point = vector("vector", Fallback::generated), w = number("w", 0), scale = number("scale", 5);
    const MapOperandInfo roughness = number("roughness", 0.5f), lacunarity = number("lacunarity", 2);
    const MapOperandInfo color1 = color("color1", vec3{0.8f}), color2 = color("color2", vec3{0.2f});
    const MapOptionInfo dimensions{"dimensions", {"1d", "2d", "3d", "4d"}, 2};
    const MapOptionInfo color_or_factor = outputs({{"color", a_color}, {"factor", a_number}});
    return {
        {.op = MapOp::noise_texture,
         .operands = {point, w, scale, number("detail", 2), roughness, lacunarity, number("offset", 0),
                      number("gain", 1), number("distortion", 0)},
         .options = {outputs({{"factor", a_number}, {"color", a_color}}),
                     dimensions,
                     {"type", {"fbm", "multifractal", "hybrid_multifractal", "ridged_multifractal", "hetero_terrain"}},
                     toggle("normalize", true)}},
        {.op = MapOp::voronoi_texture,
         .operands = {point, w, scale, number("detail", 0), roughness, lacunarity, number("smoothness", 1),
                      number("exponent", 0.5f), number("randomness", 1)},
         .options = {outputs({{"distance", a_number}, {"color", a_color}, {"position", a_vector}, {"w", a_number}}),
                     dimensions,
                     {"feature", {"f1", "f2", "smooth_f1", "distance_to_edge", "n_sphere_radius"}},
                     {"metric", {"euclidean", "manhattan", "chebychev", "minkowski"}},
                     toggle("normalize"),
                     {"hash", {"blender_5", "blender_4"}}}},
        {.op = MapOp::white_noise_texture,
         .operands = {vector("vector", zero), w},
         .options = {outputs({{"value", a_number}, {"color", a_color}}), dimensions}},
        {.op = MapOp::gabor_texture,
         .operands = {point, scale, number("frequency", 2), number("anisotropy", 1),
                      number("orientation_2d", 0.7853982f), vector("orientation_3d", {1, 1, 0})},
         .options = {outputs({{"value", a_number}, {"phase", a_number}, {"intensity", a_number}}),
                     {"type", {"2d", "3d"}}}},
        {MapOp::wave_texture,
         a_number,
         {point, scale, number("distortion", 0), number("detail", 2), number("detail_scale", 1),
          number("detail_roughness", 0.5f), number("phase_offset", 0)},
         {{"type", {"bands", "rings"}}, {"direction", {"x", "y", "z", "all"}}, {"profile", {"sin", "saw", "tri"}}}},
        {.op = MapOp::brick_texture,
         .operands = {point, color1, color2, color("mortar", zero), scale, number("mortar_size", 0.02f),
                      number("mortar_smooth", 0.1f), number("bias", 0), number("brick_width", 0.5f),
                      number("row_height", 0.25f), number("offset", 0.5f), number("offset_frequency", 2),
                      number("squash", 1), number("squash_frequency", 2)},
         .options = {color_or_factor}},
        {.op = MapOp::checker_texture, .operands = {point, color1, color2, scale}, .options = {color_or_factor}},
        {MapOp::gradient_texture,
         a_number,
         {point},
         {{"type", {"linear", "quadratic", "easing", "diagonal", "spherical", "quadratic_sphere", "radial"}}}},
        {.op = MapOp::magic_texture,
         .operands = {point, scale, number("distortion", 1), number("depth", 2)},
         .options = {color_or_factor}},
    };
}

Table lookups() {
    const auto curve = [](std::string_view name) { return MapListInfo{name, 2, 3, true}; };
    const MapOperandInfo factor = number("factor", 1);
    const MapOptionInfo extend{"extend", {"extrapolated", "horizontal"}};
    return {
        {.op = MapOp::color_ramp,
         .operands = {number("factor", 0.5f)},
         .options = {outputs({{"color", a_color}, {"alpha", a_number}}),
                     {"interpolation", {"linear", "ease", "constant", "b_spline", "cardinal"}},
                     {"color_mode", {"rgb", "hsv", "hsl"}},
                     {"hue_interpolation", {"near", "far", "cw", "ccw"}}},
         .lists = {{"stops", 4, 5}},
         .tabulate = tabulate_color_ramp},
        {.op = MapOp::float_curve,
         .type = a_number,
         .operands = {number("value", 1), factor},
         .options = {extend},
         .lists = {curve("points")},
         .tabulate = tabulate_float_curve},
        {.op = MapOp::vector_curves,
         .type = a_vector,
         .operands = {vector("vector", zero), factor},
         .options = {extend},
         .lists = {curve("x"), curve("y"), curve("z")},
         .tabulate = tabulate_vector_curves},
        {.op = MapOp::rgb_curves,
         .type = a_color,
         .operands = {color("color", one), factor},
         .options = {extend},
         .lists = {curve("combined"), curve("red"), curve("green"), curve("blue")},
         .tabulate = tabulate_rgb_curves},
        {.op = MapOp::blackbody,
         .type = a_color,
         .operands = {number("temperature", 6500)},
         .tabulate = tabulate_blackbody},
        {.op = MapOp::wavelength,
         .type = a_color,
         .operands = {number("wavelength", 500)},
         .tabulate = tabulate_wavelength},
    };
}

Table colors() {
    const MapOptionInfo mode{"mode", {"rgb", "hsv", "hsl"}};
    const MapOperandInfo grey = color("color", vec3{0.8f}), factor = number("factor", 1);
    const MapOptionInfo blend{"blend",
                              {"mix", "darken", "multiply", "burn", "lighten", "screen", "dodge", "add", "overlay",
                               "soft_light", "linear_light", "difference", "exclusion", "subtract", "divide", "hue",
                               "saturation", "color", "value"}};
    return {
        {MapOp::mix_color,
         a_color,
         {number("factor", 0.5f), color("a", vec3{0.5f}), color("b", vec3{0.5f})},
         {blend, toggle("clamp_factor", true), toggle("clamp_result")}},
        {MapOp::hue_saturation,
         a_color,
         {grey, number("hue", 0.5f), number("saturation", 1), number("value", 1), factor}},
        {MapOp::gamma, a_color, {color("color", one), number("gamma", 1)}},
        {MapOp::invert, a_color, {color("color", zero), factor}},
        {MapOp::bright_contrast, a_color, {color("color", one), number("brightness", 0), number("contrast", 0)}},
        {MapOp::rgb_to_bw, a_number, {color("color", vec3{0.5f})}},
        {MapOp::separate_color,
         a_number,
         {grey},
         {outputs({{"red", a_number}, {"green", a_number}, {"blue", a_number}}), mode}},
        {MapOp::combine_color, a_color, {number("red", 0), number("green", 0), number("blue", 0)}, {mode}},
    };
}

/// Those that Math and Vector Math share, and then a node's own.
MapOptionInfo operations(std::string_view fraction, std::initializer_list<std::string_view> own) {
    MapOptionInfo option{"operation",
                         {"add", "subtract", "multiply", "multiply_add", "divide", "power", "absolute", "sign",
                          "minimum", "maximum", "floor", "ceil", fraction, "modulo", "wrap", "snap", "sine", "cosine",
                          "tangent"}};
    option.choices.insert(option.choices.end(), own);
    return option;
}

MapOpInfo map_range(MapOp op, const MapOperandInfo& input) {
    const auto operand = [&](std::string_view name, float value) {
        return MapOperandInfo{name, input.type, vec3{value}};
    };
    return {op,
            input.type,
            {input, operand("from_min", 0), operand("from_max", 1), operand("to_min", 0), operand("to_max", 1),
             operand("steps", 4)},
            {{"interpolation", {"linear", "stepped", "smoothstep", "smootherstep"}}, toggle("clamp", true)}};
}

Table numbers() {
    const MapOptionInfo operation =
        operations("fract", {"logarithm", "sqrt",       "inverse_sqrt", "exponent",   "less_than", "greater_than",
                             "compare",   "smooth_min", "smooth_max",   "round",      "trunc",     "floored_modulo",
                             "pingpong",  "arcsine",    "arccosine",    "arctangent", "arctan2",   "sinh",
                             "cosh",      "tanh",       "radians",      "degrees"});
    return {
        {MapOp::math,
         a_number,
         {number("a", 0.5f), number("b", 0.5f), number("c", 0.5f)},
         {operation, toggle("clamp")}},
        {MapOp::mix,
         a_number,
         {number("factor", 0.5f), number("a", 0), number("b", 0)},
         {toggle("clamp_factor", true)}},
        map_range(MapOp::map_range, number("value", 1)),
        {MapOp::clamp,
         a_number,
         {number("value", 1), number("min", 0), number("max", 1)},
         {{"type", {"minmax", "range"}}}},
    };
}

Table vectors() {
    MapOptionInfo operation =
        operations("fraction", {"cross_product", "project", "reflect", "refract", "faceforward", "scale", "normalize"});
    operation.types.assign(operation.choices.size(), a_vector);
    operation.choices.insert(operation.choices.end(), {"dot_product", "distance", "length"});
    operation.types.resize(operation.choices.size(), a_number);
    const MapOperandInfo input = vector("vector", zero), a = vector("a", zero), b = vector("b", zero);
    const MapOperandInfo rotation = vector("rotation", zero);
    return {
        {MapOp::vector_math, a_vector, {a, b, vector("c", zero), number("scale", 1)}, {operation}},
        {MapOp::mix_vector, a_vector, {vector("factor", vec3{0.5f}), a, b}, {toggle("clamp_factor", true)}},
        map_range(MapOp::map_range_vector, input),
        {MapOp::mapping,
         a_vector,
         {input, vector("location", zero), rotation, vector("scale", one)},
         {{"type", {"point", "texture", "vector", "normal"}}}},
        {MapOp::vector_rotate,
         a_vector,
         {input, vector("center", zero), vector("axis", {0, 0, 1}), number("angle", 0), rotation},
         {{"type", {"axis_angle", "x_axis", "y_axis", "z_axis", "euler_xyz"}}, toggle("invert")}},
        {MapOp::separate_xyz, a_number, {input}, {outputs({{"x", a_number}, {"y", a_number}, {"z", a_number}})}},
        {MapOp::combine_xyz, a_vector, {number("x", 0), number("y", 0), number("z", 0)}},
    };
}

} // namespace

std::vector<MapOpInfo> blender_nodes() {
    Table table;
    for (const Table& part : {textures(), lookups(), colors(), numbers(), vectors()})
        table.insert(table.end(), part.begin(), part.end());
    return table;
}

} // namespace angara::engine
