#include "film/resolve.h"

#include <algorithm>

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

Channel alpha_of(std::span<Channel> means, std::uint32_t catcher) {
    Channel alpha{"A", std::move(means[transparency_sum].values)};
    for (float& value : alpha.values) value = 1 - value;
    if (catcher == NO_INDEX) return alpha;
    const std::span<const Channel> tally = layer_at(means, catcher);
    for (std::size_t i = 0; i < alpha.values.size(); ++i) {
        const float shadow = tally[catcher_coverage_sum].values[i] * (1 - arrived_share(tally, i, 1));
        alpha.values[i] = std::min(alpha.values[i] + shadow, 1.0f);
    }
    return alpha;
}

Channel visibility_of(std::span<const Channel> tally) {
    Channel visibility{"visibility.Y", std::vector<float>(tally.front().values.size()), false};
    for (std::size_t i = 0; i < visibility.values.size(); ++i) visibility.values[i] = arrived_share(tally, i, 0);
    return visibility;
}

} // namespace

Image resolve(Film& film, const AovPlan& plan) {
    Image image = film.blank_image();
    image.views = plan.views;
    const auto add = [&](std::span<Channel> channels) {
        std::ranges::move(channels, std::back_inserter(image.channels));
    };

    std::vector<Channel> means = film.means();
    add(std::span{means}.first(transparency_sum));
    image.channels.push_back(alpha_of(means, plan.layout.catcher));
    for (std::uint32_t layer = 0; layer < plan.layout.layers; ++layer) {
        if (layer == plan.layout.first[gpu::AOV_visibility]) {
            image.channels.push_back(visibility_of(layer_at(means, layer)));
        } else if (layer != plan.layout.catcher) {
            add(layer_at(means, layer));
        }
    }
    std::vector<Channel> planes = film.take_planes();
    add(planes);
    if (plan.wants(gpu::AOV_sample_count)) image.channels.push_back({"sample-count.Y", film.sample_counts(), false});
    return image;
}

} // namespace angara::engine
