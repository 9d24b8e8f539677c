#include "denoise/glass.h"

#include "denoise/light_split.h"
#include "image/see_through.h"

namespace angara::engine {
namespace {

std::string layer_of(const std::array<const char*, 3>& channels) {
    const std::string red = channels.front();
    return red.substr(0, red.rfind('.'));
}

} // namespace

std::vector<Channel> denoised_see_through(const Image& image, const ColorPlanes& color, const PixelCoverage& coverage,
                                          int samples) {
    const std::string light_layer = layer_of(see_through_light_channels);
    const std::string share_layer = layer_of(see_through_share_channels);
    const Plane<vec3> share = noisy_layer(image, share_layer);
    if (std::ranges::all_of(share, [](const vec3& value) { return value == vec3{0}; })) return {};
    const Plane<vec3> light = noisy_layer(image, light_layer);
    const Plane<float>* shadow = find_noisy(image, see_through_shadow_channel);
    if (light.empty() || !shadow) return {};

    const Grid grid{image.window.width, image.window.height};
    const LightSplitter splitter{find_denoise_input(image), color, grid, samples};
    const ShareHints hints{.samples = samples, .appearances = splitter.appearances()};
    const Plane<float> noisy_through = grid.make([&](std::size_t i) { return as_share(mean_component(share[i])); });
    const Plane<vec3> clean_share = filter_part(share, coverage.noisy, coverage.clean, grid, hints);
    const Plane<float> clean_through = grid.make([&](std::size_t i) { return mean_component(clean_share[i]); });

    std::vector<Channel> channels;
    add_layer(channels, light_layer, splitter.split(splitter.picture(), {light}, false).front());
    add_layer(channels, share_layer, clean_share);
    channels.push_back({see_through_shadow_channel, filter_part(*shadow, noisy_through, clean_through, grid, hints)});
    return channels;
}

} // namespace angara::engine
