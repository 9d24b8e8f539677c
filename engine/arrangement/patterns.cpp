#include "arrangement/patterns.h"

#include <algorithm>
#include <functional>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace angara::engine::arrangement {
namespace {

using glm::ivec2;
using Shade = std::function<float(const vec2&)>;

constexpr int side = 512;
constexpr float turn = 2 * std::numbers::pi_v<float>;

/// Functions of a point in the unit square, which repeat to the right of it and below.
class Noise {
public:
    explicit Noise(Rng& rng) : values_(table_side * table_side) {
        for (float& value : values_) value = static_cast<float>(rng.uniform());
    }

    /// From 0 to 1, for each cell of a grid.
    float of_cell(const ivec2& cell) const {
        return values_[(cell.y & (table_side - 1)) * table_side + (cell.x & (table_side - 1))];
    }

    /// Value noise, about 0.5. The first octave has so many cells along each axis, which are powers of two.
    float fractal(const vec2& point, ivec2 cells, int octaves, float gain = 0.55f) const {
        float sum = 0.5f, weight = 1 - 0.6f * gain;
        for (int octave = 0; octave < octaves; ++octave, cells *= 2, weight *= gain) {
            const vec2 scaled = point * vec2{cells};
            const ivec2 cell{scaled};
            const vec2 within = scaled - vec2{cell}, far = within * within * (3.0f - 2.0f * within);
            const auto at = [&](int x, int y) { return of_cell(((cell + ivec2{x, y}) & (cells - 1)) + 17 * octave); };
            const float top = glm::mix(at(0, 0), at(1, 0), far.x), bottom = glm::mix(at(0, 1), at(1, 1), far.x);
            sum += weight * (glm::mix(top, bottom, far.y) - 0.5f);
        }
        return sum;
    }

private:
    static constexpr int table_side = 128;
    std::vector<float> values_;
};

float grain(const Noise& noise, const vec2& point, float rings) {
    const float ring = glm::fract(rings * noise.fractal(point, {1, 4}, 3, 0.35f));
    return 0.45f * glm::smoothstep(0.0f, 0.8f, ring) * glm::smoothstep(1.0f, 0.85f, ring) +
           0.55f * noise.fractal(point, {4, 64}, 3, 0.8f);
}

/// Rows of blocks with joints of a width between them. `fill` gets the point, and a random number for the block.
Shade masonry(const Noise& noise, const ivec2& count, float stagger, float joint,
              const std::function<float(const vec2&, float)>& fill) {
    return [=, &noise](const vec2& point) {
        vec2 scaled = point * vec2{count};
        scaled.x += stagger * std::floor(scaled.y);
        const vec2 edge = (0.5f - glm::abs(glm::fract(scaled) - 0.5f)) / vec2{count};
        const float own = noise.of_cell(ivec2{scaled} % count + 40);
        return glm::smoothstep(0.5f * joint, joint, std::min(edge.x, edge.y)) * (0.25f + 0.75f * fill(point, own));
    };
}

/// Worley 1996: each cell of a grid has a point, and the nearest gives the shade.
float chips(const Noise& noise, const vec2& point, int cells, float gap) {
    const vec2 scaled = point * static_cast<float>(cells);
    float nearest = 9, second = 9, shade = 0;
    for (int i = 0; i < 9; ++i) {
        const ivec2 cell = ivec2{scaled} + ivec2{i % 3 - 1, i / 3 - 1}, own = (cell + cells) % cells;
        const float distance = glm::distance(scaled, vec2{cell} + vec2{noise.of_cell(own), noise.of_cell(own + 41)});
        second = std::min(second, std::max(nearest, distance));
        if (distance < nearest) shade = noise.of_cell(own + 83);
        nearest = std::min(nearest, distance);
    }
    return glm::smoothstep(0.5f * gap, gap, second - nearest) * (0.3f + 0.7f * shade);
}

float band(float phase, float width) {
    return glm::smoothstep(width + 0.02f, width - 0.02f, std::abs(2 * glm::fract(phase) - 1));
}

Shade shade_of(Pattern pattern, const Noise& noise, Rng& rng) {
    const auto amount = static_cast<float>(rng.uniform());
    const int cells = 2 << rng.below(3);
    const auto rough = [&noise](const vec2& p) { return noise.fractal(p, {16, 16}, 5, 0.8f); };
    switch (pattern) {
    case Pattern::marble:
        return [=, &noise](const vec2& p) {
            const float wave = std::sin(turn * (p.x + p.y + (1 + 2 * amount) * noise.fractal(p, {2, 2}, 7)));
            return std::pow(std::abs(wave), 0.35f) * (0.7f + 0.3f * noise.fractal(p, {8, 8}, 4));
        };
    case Pattern::wood: return [=, &noise](const vec2& p) { return grain(noise, p, 8 + 14 * amount); };
    case Pattern::planks:
        return masonry(noise, {1, 8}, 0.375f, 0.003f, [&noise](const vec2& p, float own) {
            return 0.65f * grain(noise, p + 7 * own, 16) + 0.35f * own;
        });
    case Pattern::tiles:
        return masonry(noise, {4, 4}, 0, 0.003f + 0.006f * amount, [=, &noise](const vec2& p, float own) {
            return 0.3f + 0.3f * own + 0.4f * noise.fractal(p + own, {cells, cells}, 6, 0.7f);
        });
    case Pattern::bricks:
        return masonry(noise, {4, cells + 6}, 0.5f, 0.008f,
                       [=](const vec2& p, float own) { return 0.5f * (own + rough(p)); });
    case Pattern::cloth:
        return [=, &noise](const vec2& p) {
            const float threads = noise.fractal(p, {8, 128}, 2) + noise.fractal(p, {128, 8}, 2);
            const float plaid =
                band(p.x * static_cast<float>(cells), 0.4f) + band(p.y * static_cast<float>(cells), 0.4f);
            return 0.5f * glm::mix(threads, plaid, amount > 0.5f ? 0.6f : 0.0f);
        };
    case Pattern::checks:
        return
            [=](const vec2& p) { return 0.8f * std::abs(band(4 * p.x, 0.5f) - band(4 * p.y, 0.5f)) + 0.2f * rough(p); };
    case Pattern::stripes:
        return [=](const vec2& p) {
            return 0.8f * band(p.x * static_cast<float>(cells), 0.15f + 0.7f * amount) + 0.2f * rough(p);
        };
    case Pattern::terrazzo:
        return [=, &noise](const vec2& p) {
            return chips(noise, p, 4 * cells, 0.08f + 0.2f * amount) * (0.7f + 0.3f * rough(p));
        };
    default: return [=, &noise](const vec2& p) { return noise.fractal(p, {cells, cells}, 7, 0.65f + 0.25f * amount); };
    }
}

std::byte to_byte(float value) { return static_cast<std::byte>(std::lround(255 * std::clamp(value, 0.0f, 1.0f))); }

/// Lee et al. 2001: shapes that hide each other, with the sizes that things have in photographs.
Bitmap dead_leaves(Rng& rng) {
    Bitmap bitmap{"dead leaves", side, side, 3, SampleType::uint8, std::vector(3 * side * side, std::byte{128})};
    const double hue = rng.uniform(), variety = rng.log_uniform(0.1, 1), saturation = rng.uniform(0.3, 0.9);
    for (int leaf = 0; leaf < 3000; ++leaf) {
        const dvec3 hsv{hue + variety * rng.uniform(), saturation * rng.uniform(), rng.uniform(0.2, 0.9)};
        const vec3 color = from_hsv(hsv.x, hsv.y, hsv.z);
        const std::array encoded{to_byte(linear_to_srgb(color.r)), to_byte(linear_to_srgb(color.g)),
                                 to_byte(linear_to_srgb(color.b))};
        const ivec2 centre{rng.between(side, 2 * side), rng.between(side, 2 * side)};
        const int radius = static_cast<int>(5 / std::sqrt(rng.uniform(0.004, 1)));
        const bool is_round = rng.chance(0.6);
        for (int y = -radius; y <= radius; ++y) {
            for (int x = -radius; x <= radius; ++x) {
                if (is_round && x * x + y * y >= radius * radius) continue;
                const ivec2 texel = (centre + ivec2{x, y}) % side;
                std::ranges::copy(encoded, &bitmap.samples[3 * (texel.y * side + texel.x)]);
            }
        }
    }
    return bitmap;
}

} // namespace

Bitmap make_pattern(Pattern pattern, Rng rng) {
    if (pattern == Pattern::dead_leaves) return dead_leaves(rng);
    const Noise noise{rng};
    const Shade shade = shade_of(pattern, noise, rng);
    Bitmap bitmap{"pattern", side, side, 1, SampleType::uint8, std::vector<std::byte>(side * side)};
    // Its caller holds a lock, so this thread must not take up other work while it waits.
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(0, side, [&](int y) {
            for (int x = 0; x < side; ++x)
                bitmap.samples[y * side + x] = to_byte(shade((vec2{x, y} + 0.5f) / float{side}));
        });
    });
    return bitmap;
}

vec3 from_hsv(double hue, double saturation, double value) {
    const dvec3 pure = glm::clamp(glm::abs(glm::fract(hue + dvec3{1, 2.0 / 3, 1.0 / 3}) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
    const vec3 encoded{value * glm::mix(dvec3{1}, pure, saturation)};
    return {srgb_to_linear(encoded.r), srgb_to_linear(encoded.g), srgb_to_linear(encoded.b)};
}

} // namespace angara::engine::arrangement
