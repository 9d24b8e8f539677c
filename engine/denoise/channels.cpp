#include "denoise/channels.h"

#include <algorithm>

#include "base/error.h"
#include "film/denoise_channels.h"
#include "image/shadow.h"

namespace angara::engine {
namespace {

const std::array<std::string, 3> color_names{"R", "G", "B"};

std::string noisy_name(const std::string& name) { return "noisy." + name; }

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
        const Channel* channel = image.find(names.at(i));
        if (!channel) {
            fail(ErrorKind::input,
                 "{} has no channel \"{}\", which denoising needs; render it to EXR with --aov denoise", name,
                 names[i]);
        }
        const Channel* noisy = i < color_names.size() ? image.find(noisy_name(names[i])) : nullptr;
        input.at(i) = &(noisy ? noisy : channel)->values;
    }
    return input;
}

void set_denoised_color(Image& image, ColorPlanes color) {
    for (std::size_t i = 0; i < color.size(); ++i) {
        const std::string& name = color_names.at(i);
        std::swap(std::ranges::find(image.channels, name, &Channel::name)->values, color.at(i));
        if (!image.find(noisy_name(name))) image.channels.push_back({noisy_name(name), std::move(color.at(i))});
    }
    denoise_shadow(image);
}

void remove_guides(Image& image) {
    const std::vector<std::string> names = aov_channel_names();
    std::erase_if(image.channels, [&](const Channel& channel) { return std::ranges::count(names, channel.name) > 0; });
}

} // namespace angara::engine
