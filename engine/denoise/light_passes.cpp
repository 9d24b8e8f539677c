#include "denoise/light_passes.h"

#include <map>

#include "denoise/light_split.h"

namespace angara::engine {
namespace {

using Names = std::vector<std::string>;
using Layers = std::map<std::string, Plane<vec3>>;

/// The picture is the light that the camera sees, plus either of the other two.
const Names seen_passes{"emission", "background"}, bounce_passes{"direct", "indirect"},
    lobe_passes{"diffuse", "specular", "transmission"};

Names joined(Names first, const Names& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Names light_groups_of(const Image& image) {
    Names groups;
    for (const Channel& channel : image.channels) {
        if (channel.name.starts_with("light_") && channel.name.ends_with(".R"))
            groups.push_back(channel.name.substr(0, channel.name.size() - 2));
    }
    // A file sorts its channels, and the order decides how sums round.
    std::ranges::sort(groups);
    return groups;
}

/// Denoises those of the layers that the image has. `names` are all the parts of the whole if it is `complete`.
void split_into(Layers& clean, const Layers& noisy, const Names& names, const LightSplitter& splitter,
                const LightSplitter::Whole& whole, bool complete) {
    Names present;
    std::vector<Plane<vec3>> parts;
    for (const std::string& name : names) {
        if (!noisy.contains(name)) continue;
        present.push_back(name);
        parts.push_back(noisy.at(name));
    }
    if (present.empty()) return;
    parts = splitter.split(whole, std::move(parts), complete && present == names);
    for (std::size_t k = 0; k < parts.size(); ++k) clean[present[k]] = std::move(parts[k]);
}

} // namespace

std::vector<Channel> denoised_light_passes(const Image& image, const ColorPlanes& color, int samples) {
    const Names groups = light_groups_of(image);
    Layers noisy, clean;
    for (const std::string& name : joined(joined(seen_passes, bounce_passes), joined(lobe_passes, groups))) {
        if (Plane<vec3> layer = noisy_layer(image, name); !layer.empty()) noisy[name] = std::move(layer);
    }
    if (noisy.empty()) return {};

    const Grid grid{image.window.width, image.window.height};
    const LightSplitter splitter{find_denoise_input(image), color, grid, samples};
    split_into(clean, noisy, groups, splitter, splitter.picture(), true);
    split_into(clean, noisy, joined(seen_passes, bounce_passes), splitter, splitter.picture(), true);

    LightSplitter::Whole scattered = splitter.picture();
    bool is_only_scattered = true;
    for (const std::string& name : seen_passes) {
        is_only_scattered = is_only_scattered && noisy.contains(name);
        if (!noisy.contains(name)) continue;
        grid.for_each([&, &before = noisy.at(name), &after = clean.at(name)](std::size_t i, int, int) {
            scattered.noisy[i] = glm::max(scattered.noisy[i] - before[i], 0.0f);
            scattered.clean[i] = glm::max(scattered.clean[i] - after[i], 0.0f);
        });
    }
    split_into(clean, noisy, lobe_passes, splitter, scattered, is_only_scattered);

    std::vector<Channel> channels;
    for (const auto& [name, layer] : clean) add_layer(channels, name, layer);
    return channels;
}

} // namespace angara::engine
