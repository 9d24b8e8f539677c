#include "image/compare_layers.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace angara::engine {
namespace {

View empty_layer_of(const std::string& channel) {
    if (channel == "R" || channel == "G" || channel == "B") return {"color", ViewKind::light};
    if (channel == "A") return {"alpha", ViewKind::share};
    if (channel == "Z") return {"depth", ViewKind::depth};
    const std::size_t dot = channel.rfind('.');
    if (dot == std::string::npos) return {channel, ViewKind::share};

    const std::string name = channel.substr(0, dot), component = channel.substr(dot + 1);
    const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    if (name.starts_with("Crypto") && stem != name) return {stem, ViewKind::mattes};
    if (component == "id") return {name, ViewKind::id};
    if (name == "distance") return {name, ViewKind::depth};
    if (name == "position") return {name, ViewKind::range};
    if (name == "sample-count") return {name, ViewKind::count};
    if (component == "R" || component == "G" || component == "B") return {name, ViewKind::light};
    return {name, component == "X" || component == "Z" ? ViewKind::direction : ViewKind::share};
}

/// Files sort channels by the alphabet, which turns colours and Cryptomatte's pairs around.
std::pair<std::string_view, std::size_t> channel_order(const std::string& channel) {
    const std::string_view name = channel;
    const std::size_t component = name.rfind('.') + 1;
    return {name.substr(0, component), std::string_view{"RGBAXYZUV"}.find(name.substr(component))};
}

} // namespace

std::vector<View> layers_of(const Image& image) {
    std::vector<View> layers;
    for (const Channel& channel : image.channels) {
        if (channel.name.starts_with(noise_prefix)) continue;
        const View own = empty_layer_of(channel.name);
        auto layer = std::ranges::find(layers, own.name, &View::name);
        if (layer == layers.end()) layer = layers.insert(layers.end(), own);
        if (layer->kind == ViewKind::share) layer->kind = own.kind;
        layer->channels.push_back(channel.name);
    }
    for (View& layer : layers) std::ranges::stable_sort(layer.channels, {}, channel_order);
    std::ranges::sort(layers, {}, [](const View& layer) { return std::pair{layer.name != "color", layer.name}; });
    return layers;
}

LayerValues::LayerValues(const Image& image, const View& layer) {
    for (const std::string& name : layer.channels) channels_.push_back(image.find(name));
}

Coverage LayerValues::coverage(std::size_t pixel) const {
    Coverage coverage;
    for (std::size_t c = 0; c + 1 < channels_.size(); c += 2) {
        // A NaN cannot be a key, and Cryptomatte makes no infinite ID.
        const float id = std::isnan(at(c, pixel)) ? INFINITY : at(c, pixel);
        if (at(c + 1, pixel) != 0) coverage[id] += at(c + 1, pixel);
    }
    return coverage;
}

double coverage_distance(Coverage a, const Coverage& b) {
    for (const auto& [id, share] : b) a[id] -= share;
    double distance = 0;
    for (const auto& [id, difference] : a) {
        if (std::isnan(difference)) return difference;
        distance = std::max(distance, std::abs(difference));
    }
    return distance;
}

std::string window_mismatch(const Image& image, const Image& reference) {
    const Window &a = image.window, &b = reference.window;
    if (a.width != b.width || a.height != b.height)
        return fmt::format("the sizes differ: {} x {} and {} x {}", a.width, a.height, b.width, b.height);
    // Only EXR records where a crop lies, so frames of different sizes say nothing.
    if (image.width == reference.width && image.height == reference.height && (a.x != b.x || a.y != b.y))
        return fmt::format("the crops differ: they start at {},{} and {},{}", a.x, a.y, b.x, b.y);
    return {};
}

int integer_attribute(const Image& image, const std::string& name, int otherwise) {
    const auto entry = image.attributes.find(name);
    const int* value = entry == image.attributes.end() ? nullptr : std::get_if<int>(&entry->second);
    return value ? *value : otherwise;
}

} // namespace angara::engine
