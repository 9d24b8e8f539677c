#include "film/resolve.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <tbb/parallel_for.h>

#include "film/denoise_channels.h"
#include "image/composite.h"
#include "image/develop.h"
#include "image/see_through.h"
#include "image/shadow.h"
#include "shared/film.h"

namespace angara::engine {
namespace {

std::span<Channel> layer_at(std::span<Channel> means, std::size_t layer) {
    return means.subspan(FILM_CHANNELS + layer * LAYER_CHANNELS, LAYER_CHANNELS);
}

/// The share of a tally's light that arrived. Equal sums give exactly 1.
float arrived_share(std::span<const Channel> tally, std::size_t pixel, float without_light) {
    const float unshadowed = tally[unshadowed_sum].values[pixel];
    return unshadowed > 0 ? std::min(tally[arrived_sum].values[pixel] / unshadowed, 1.0f) : without_light;
}

Channel shadow_of(std::span<const Channel> tally, const char* name) {
    Channel shadow{name, tally[catcher_coverage_sum].values};
    for (std::size_t i = 0; i < shadow.values.size(); ++i) shadow.values[i] *= 1 - arrived_share(tally, i, 1);
    return shadow;
}

void add_alpha(Image& image, std::span<Channel> means, const AovPlan& plan) {
    std::vector<float>& alpha =
        image.channels.emplace_back(Channel{"A", std::move(means[transparency_sum].values)}).values;
    for (float& value : alpha) value = 1 - value;
    if (plan.layout.catcher == NO_INDEX) return;
    Channel shadow =
        shadow_of(layer_at(means, plan.layout.catcher), plan.shadow_apart ? shadow_channel : unlisted_shadow_channel);
    for (std::size_t i = 0; i < alpha.size(); ++i) alpha[i] = std::min(alpha[i] + shadow.values[i], 1.0f);
    image.channels.push_back(std::move(shadow));
}

Channel visibility_of(std::span<const Channel> tally) {
    Channel visibility{"visibility.Y", std::vector<float>(tally.front().values.size()), false};
    for (std::size_t i = 0; i < visibility.values.size(); ++i) visibility.values[i] = arrived_share(tally, i, 0);
    return visibility;
}

/// Turns the second half's part of the mean into a difference between the halves that has the mean's own variance.
/// Where all samples are of one half, as a single one is, the other is black; neighbours take turns.
void make_noise(std::span<Channel> second_half, std::span<const Channel> color, const Film& film) {
    const std::vector<std::string> names = noise_channel_names();
    const std::size_t width = film.window().width;
    tbb::parallel_for(std::uint32_t{0}, film.pixel_count(), [&](std::uint32_t pixel) {
        const std::size_t i = film.row_index(pixel);
        const std::uint32_t samples = film.samples(pixel), second = film.samples_in_second_half(pixel);
        const double share = second < samples ? 1.0 * second / samples : 0;
        const double turn = (i % width + i / width) % 2 == 0 ? 1 : -1;
        const double scale = share > 0 ? 1 / std::sqrt(share * (1 - share)) : 0;
        for (std::size_t c = 0; c < names.size(); ++c) {
            float& value = second_half[c].values[i];
            const double mean = color[c].values[i];
            value = static_cast<float>(share > 0 ? (mean * share - value) * scale : mean * turn);
        }
    });
    for (std::size_t c = 0; c < names.size(); ++c) second_half[c] = {names[c], std::move(second_half[c].values), false};
}

/// Of the sums that every film begins with, whose scales are given.
vec4 base_means(const Film& film, std::size_t pixel, const vec4& scale) {
    const auto samples = static_cast<float>(film.samples(pixel));
    if (film.has_finer_levels())
        return vec4{film.sum(pixel, 0), film.sum(pixel, 1), film.sum(pixel, 2), film.sum(pixel, 3)} / samples;
    const auto sum = [sums = film.sums(pixel)](std::size_t c) {
        return static_cast<float>(static_cast<std::int64_t>(sums[c]));
    };
    return vec4{sum(0), sum(1), sum(2), sum(3)} / (samples * scale);
}

} // namespace

Image resolve(const Film& film, const AovPlan& plan, std::vector<Channel> planes) {
    Image image = film.blank_image();
    image.views = plan.views;
    const auto add = [&](std::span<Channel> channels) {
        std::ranges::move(channels, std::back_inserter(image.channels));
    };

    std::vector<Channel> means = film.means();
    std::span<Channel> noise;
    if (plan.wants(gpu::AOV_denoise)) {
        noise = std::span{means}.subspan(plan.second_half, LAYER_CHANNELS);
        make_noise(noise, means, film);
    }
    add(std::span{means}.first(transparency_sum));
    add_alpha(image, means, plan);
    for (std::uint32_t layer = 0; layer < plan.layout.layers; ++layer) {
        if (layer == plan.layout.first[gpu::AOV_visibility]) {
            image.channels.push_back(visibility_of(layer_at(means, layer)));
        } else if (plan.has_see_through() && layer == plan.layout.see_through + SEE_THROUGH_CATCHER) {
            image.channels.push_back(shadow_of(layer_at(means, layer), see_through_shadow_channel));
        } else if (layer != plan.layout.catcher) {
            add(layer_at(means, layer));
        }
    }
    add(planes);
    add(noise);
    if (plan.wants(gpu::AOV_sample_count)) image.channels.push_back({"sample-count.Y", film.sample_counts(), false});
    return image;
}

void develop_film(const Film& film, const OutputOptions& options, std::span<std::byte> rgba) {
    const std::size_t width = film.window().width, height = film.window().height;
    const vec4 scale{vec3{film.channels()[red_sum].scale}, film.channels()[transparency_sum].scale};
    tbb::parallel_for(std::size_t{0}, height, std::size_t{BAND_HEIGHT}, [&](std::size_t top) {
        const std::size_t bottom = std::min(top + BAND_HEIGHT, height), end = bottom * width;
        ColorRun colors;
        ColorRun::Values alpha{};
        for (std::size_t first = top * width, x = 0, y = top; first < end; first += ColorRun::size) {
            const std::size_t count = std::min(ColorRun::size, end - first);
            for (std::size_t i = 0; i < count; ++i) {
                const vec4 mean = base_means(film, first + i, scale);
                colors.set(i, vec3{mean});
                alpha[i] = 1 - mean.a;
            }
            const DevelopedRun pixels = develop_run(colors, alpha, options);
            for (const auto& pixel : std::span{pixels}.first(count)) {
                std::memcpy(&rgba[4 * (y * width + x)], pixel.data(), 4);
                if (++y < bottom) continue;
                y = top;
                ++x;
            }
        }
    });
}

} // namespace angara::engine
