#include "denoise/channels.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "film/denoise_channels.h"

namespace angara::engine {
namespace {

const std::array<std::string, 3> color_names{"R", "G", "B"};

std::vector<std::string> aov_channel_names() {
    std::vector<std::string> names = noise_channel_names();
    for (std::string& name : guide_channel_names()) names.push_back(std::move(name));
    return names;
}

} // namespace

DenoiseInput find_denoise_input(const Image& image, std::string_view name) {
    std::vector<std::string> names = aov_channel_names();
    names.insert(names.begin(), {color_names[0], color_names[1], color_names[2], "A"});
    DenoiseInput input{};
    for (std::size_t i = 0; i < input.size(); ++i) {
        if (!image.find(names.at(i))) {
            fail(ErrorKind::input,
                 "{} has no channel \"{}\", which denoising needs; render it to EXR with --aov denoise", name,
                 names[i]);
        }
        input.at(i) = find_noisy(image, names[i]);
    }
    return input;
}

std::string noisy_name(std::string_view name) { return fmt::format("noisy.{}", name); }

const Plane<float>* find_noisy(const Image& image, std::string_view name) {
    const Channel *present = image.find(name), *original = image.find(noisy_name(name));
    if (!present) return nullptr;
    return &(original ? original : present)->values;
}

Plane<vec3> noisy_layer(const Image& image, const std::string& layer) {
    const auto *red = find_noisy(image, layer + ".R"), *green = find_noisy(image, layer + ".G"),
               *blue = find_noisy(image, layer + ".B");
    if (!red || !green || !blue) return {};
    return Grid{image.window.width, image.window.height}.make([&](std::size_t i) {
        const vec3 color{(*red)[i], (*green)[i], (*blue)[i]};
        return std::isfinite(mean_component(color)) ? color : vec3{0};
    });
}

void add_layer(std::vector<Channel>& channels, const std::string& layer, const Plane<vec3>& colors) {
    for (int c = 0; c < 3; ++c) {
        Plane<float> values(colors.size());
        std::ranges::transform(colors, values.begin(), [c](const vec3& color) { return color[c]; });
        channels.push_back({layer + "." + color_names.at(c), std::move(values)});
    }
}

void set_denoised(Image& image, std::vector<Channel> channels) {
    for (Channel& channel : channels) {
        const auto present = std::ranges::find(image.channels, channel.name, &Channel::name);
        if (present != image.channels.end()) {
            std::swap(present->values, channel.values);
            channel.name = noisy_name(channel.name);
        }
        if (!image.find(channel.name)) image.channels.push_back(std::move(channel));
    }
}

void remove_guides(Image& image) {
    const std::vector<std::string> names = aov_channel_names();
    std::erase_if(image.channels, [&](const Channel& channel) { return std::ranges::count(names, channel.name) > 0; });
}

} // namespace angara::engine
