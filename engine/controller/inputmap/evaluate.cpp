// The twins of the functions in kernels/inputmap/, where their meaning is explained.
#include "controller/inputmap/evaluate.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <glm/trigonometric.hpp>

namespace angara::engine {
namespace {

struct Context {
    const MapNode& node;
    const GraphPoint& point;
};

template <typename Function>
vec3 each(vec3 a, vec3 b, Function function) {
    return {function(a.x, b.x), function(a.y, b.y), function(a.z, b.z)};
}

vec3 limit_value(vec3 v) { return glm::mix(glm::clamp(v, -max_graph_value, max_graph_value), vec3{0}, glm::isnan(v)); }
bool is_zero_divisor(float b) { return std::abs(b) < 1e-30f; }

vec3 node_constant(const Context& context) { return context.node.value; }
vec3 node_uv(const Context& context) { return {context.point.uv[context.node.uv_set], 0}; }
vec3 node_normal(const Context& context) { return context.point.basis[2]; }

vec3 node_position(const Context& context) {
    return context.node.space == MapSpace::world ? context.point.position : context.point.object_position;
}

vec3 node_texture(const Context& context, vec3 uv) {
    const vec4 texel = sample_texture(context.node.texture, vec2{uv});
    return context.node.part == TexelPart::rgb ? vec3{texel} : vec3{texel[static_cast<int>(context.node.part) - 1]};
}

GraphPoint bump_tap(GraphPoint point, int tap, float step) {
    if (tap == 0) return point;
    point.position += point.basis[tap - 1] * step;
    point.object_position += point.object_gradient[tap - 1] * step;
    for (std::size_t set = 0; set < point.uv.size(); ++set) point.uv[set] += point.uv_gradient[set][tap - 1] * step;
    return point;
}

vec3 node_bump(vec3 heights, vec3 scale, vec3 step) {
    const float rate = std::abs(step.x) < 1e-18f ? 0 : 1 / step.x;
    return glm::normalize(limit_value({(heights.x - vec2{heights.y, heights.z}) * scale.x * rate, 1}));
}

vec3 node_checker(vec3 point, vec3 scale, vec3 a, vec3 b) {
    const vec3 odd = glm::mod(glm::floor(point * scale + 0x1p-12f), 2.0f);
    return std::fmod(odd.x + odd.y + odd.z, 2.0f) == 1 ? b : a;
}

std::uint32_t hash_word(std::uint32_t x) {
    x = (x ^ x >> 16) * 0x7feb352dU;
    x = (x ^ x >> 15) * 0x846ca68bU;
    return x ^ x >> 16;
}

float gradient_noise(vec3 point, std::uint32_t seed) {
    const vec3 t = glm::fract(point), fade = t * t * t * (t * (t * 6.0f - 15.0f) + 10.0f);
    const uvec3 first{glm::ivec3{glm::floor(point)}};
    float sum = 0;
    for (std::uint32_t i = 0; i < 8; ++i) {
        const uvec3 side{i & 1, i >> 1 & 1, i >> 2}, cell = first + side;
        const std::uint32_t bits = hash_word(cell.x * 0x8da6b343U + cell.y * 0xd8163841U + cell.z * 0xcb1ab31fU + seed);
        const vec3 gradient = vec3{bits & 1023, bits >> 10 & 1023, bits >> 20 & 1023} * (2.0f / 1023) - 1.0f;
        const vec3 weights = glm::mix(1.0f - fade, fade, vec3{side});
        sum += weights.x * weights.y * weights.z * glm::dot(gradient, t - vec3{side});
    }
    return sum;
}

vec3 node_noise(vec3 point, vec3 scale, vec3 octaves, vec3 roughness) {
    const auto count = static_cast<std::uint32_t>(std::clamp(octaves.x, 1.0f, 10.0f));
    vec3 place = glm::clamp(point * scale, -1e6f, 1e6f);
    float sum = 0, total = 0, weight = 1;
    for (std::uint32_t octave = 0; octave < count; ++octave) {
        sum += weight * gradient_noise(place, octave);
        total += weight;
        weight *= std::clamp(roughness.x, 0.0f, 1.0f);
        place *= 2;
    }
    return vec3{std::clamp(0.5f + 0.7f * sum / total, 0.0f, 1.0f)};
}

vec3 node_add(vec3 a, vec3 b) { return a + b; }
vec3 node_subtract(vec3 a, vec3 b) { return a - b; }
vec3 node_multiply(vec3 a, vec3 b) { return a * b; }
vec3 node_min(vec3 a, vec3 b) { return glm::min(a, b); }
vec3 node_max(vec3 a, vec3 b) { return glm::max(a, b); }
vec3 node_abs(vec3 a) { return glm::abs(a); }
vec3 node_floor(vec3 a) { return glm::floor(a); }

vec3 node_divide(vec3 a, vec3 b) {
    return each(a, b, [](float x, float y) { return is_zero_divisor(y) ? 0 : x / y; });
}

vec3 node_power(vec3 a, vec3 b) {
    return each(a, b, [](float x, float y) { return x == 0 && y < 0 ? 0 : std::pow(x, y); });
}

vec3 node_modulo(vec3 a, vec3 b) {
    return each(a, b, [](float x, float y) {
        const float rest = is_zero_divisor(y) ? 0 : std::fmod(x, y);
        return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
    });
}

vec3 node_sin(vec3 a) { return glm::sin(a); }
vec3 node_cos(vec3 a) { return glm::cos(a); }
vec3 node_tan(vec3 a) { return glm::tan(a); }
vec3 node_asin(vec3 a) { return glm::asin(glm::clamp(a, -1.0f, 1.0f)); }
vec3 node_acos(vec3 a) { return glm::acos(glm::clamp(a, -1.0f, 1.0f)); }
vec3 node_atan(vec3 a) { return glm::atan(a); }

vec3 node_dot(vec3 a, vec3 b) { return vec3{glm::dot(a, b)}; }
vec3 node_cross(vec3 a, vec3 b) { return glm::cross(a, b); }
vec3 node_length(vec3 a) { return vec3{glm::length(a)}; }
vec3 node_normalize(vec3 a) { return glm::dot(a, a) > 1e-36f ? glm::normalize(a) : vec3{0}; }

vec3 node_lerp(vec3 a, vec3 b, vec3 t) { return a * (1.0f - t) + b * t; }
vec3 node_select(vec3 a, vec3 b, vec3 t, vec3 threshold) { return glm::mix(a, b, glm::greaterThan(t, threshold)); }
vec3 node_matrix_multiply(const Context& context, vec3 a) { return context.node.matrix * vec4{a, 1}; }

vec3 node_remap(vec3 a, vec3 from_low, vec3 from_high, vec3 to_low, vec3 to_high) {
    return node_lerp(to_low, to_high, limit_value(node_divide(a - from_low, from_high - from_low)));
}

vec3 node_shuffle(const Context& context, vec3 a, vec3 b) {
    const std::array components{a.x, a.y, a.z, b.x, b.y, b.z};
    const std::array<int, 3>& sources = context.node.shuffle;
    return {components[sources[0]], components[sources[1]], components[sources[2]]};
}

using Operands = std::array<vec3, max_map_operands>;

/// Calls a node's function with the arguments that the table gives it.
template <MapOp op, auto function>
vec3 call(const Context& context, const Operands& operands) {
    return [&]<std::size_t... index>(std::index_sequence<index...>) {
        if constexpr (needs_context(info_of(op))) {
            return function(context, operands[index]...);
        } else {
            return function(operands[index]...);
        }
    }
    (std::make_index_sequence<info_of(op).operand_count()>{});
}

constexpr std::array functions{
#define ANGARA_FUNCTION(name, ...) &call<MapOp::name, node_##name>,
    INPUT_MAP_NODES(ANGARA_FUNCTION)
#undef ANGARA_FUNCTION
};

} // namespace

vec3 GraphEvaluator::operator()(const Steps& steps, const GraphPoint& point) {
    const std::size_t base = values_.size();
    for (const Step& step : steps) {
        Operands operands{};
        for (std::size_t i = 0; i < operands.size(); ++i) {
            if (step.node.operands[i] != no_operand) operands[i] = values_[base + step.node.operands[i]];
        }
        if (step.node.op == MapOp::bump) {
            for (int tap = 0; tap < 3; ++tap)
                operands[0][tap] = (*this)(step.height, bump_tap(point, tap, operands[2].x)).x;
        }
        values_.push_back(limit_value(functions[static_cast<std::size_t>(step.node.op)]({step.node, point}, operands)));
    }
    const vec3 output = values_.back();
    values_.resize(base);
    return output;
}

} // namespace angara::engine
