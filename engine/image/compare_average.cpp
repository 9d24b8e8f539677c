#include "image/compare_average.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"

namespace angara::engine {
namespace {

/// Empty where the header has none.
std::string seed_of(const Image& render) {
    const auto seed = render.attributes.find("angara.seed");
    const auto* text = seed == render.attributes.end() ? nullptr : std::get_if<std::string>(&seed->second);
    return text ? *text : std::string{};
}

/// Returns whether there was any.
bool append_noise(Image& image, const std::string& name, std::vector<float> noise) {
    if (std::ranges::all_of(noise, [](float value) { return value == 0; })) return false;
    image.channels.push_back({std::string{noise_prefix} + name, std::move(noise)});
    return true;
}

} // namespace

void RenderAverage::Moments::add(double value, int count) {
    // A depth that is always infinite stays so.
    if (count == 1 || value == mean) {
        mean = value;
        return;
    }
    const double step = value - mean;
    mean += step / count;
    squares += step * (value - mean);
}

void RenderAverage::add(const Image& render, const std::string& name) {
    if (count_ == 0) first_ = render;
    check(render, name);
    ++count_;
    for (const View& layer : layers_of(first_)) {
        if (layer.kind == ViewKind::mattes) {
            add_mattes(render, layer);
        } else {
            for (const std::string& channel : layer.channels) add_values(*render.find(channel));
        }
    }
}

void RenderAverage::check(const Image& render, const std::string& name) {
    const auto refuse = [&](std::string_view why) {
        fail(ErrorKind::input, "{}: {}; average renders that differ only in --seed", name, why);
    };
    if (render.attributes.contains(renders_attribute)) refuse("it is an average already");
    if (const std::string mismatch = window_mismatch(render, first_); !mismatch.empty()) refuse(mismatch);
    if (!std::ranges::is_permutation(render.channels, first_.channels, {}, &Channel::name, &Channel::name))
        refuse("its channels are not the first image's");
    if (integer_attribute(render, "angara.samples", 0) != integer_attribute(first_, "angara.samples", 0))
        refuse("its number of samples is not the first image's");
    for (const View& layer : layers_of(first_)) {
        const std::string& channel = layer.channels.front();
        if (layer.kind == ViewKind::id && render.find(channel)->values != first_.find(channel)->values)
            refuse(fmt::format("its {} is not the first image's", layer.name));
    }
    if (const std::string seed = seed_of(render); !seed.empty() && !seeds_.insert(seed).second)
        refuse(fmt::format("another image has its seed, {}", seed));
}

void RenderAverage::add_values(const Channel& channel) {
    std::vector<Moments>& moments = values_[channel.name];
    moments.resize(channel.values.size());
    for (std::size_t i = 0; i < moments.size(); ++i) moments[i].add(channel.values[i], count_);
}

void RenderAverage::add_mattes(const Image& render, const View& layer) {
    const LayerValues values{render, layer};
    std::vector<MatteMoments>& pixels = mattes_[layer.name];
    pixels.resize(render.channels.front().values.size());
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        Coverage coverage = values.coverage(i);
        // An ID that is new here starts with the moments of zeros.
        for (const auto& entry : coverage) pixels[i].try_emplace(entry.first);
        for (auto& [id, moments] : pixels[i]) moments.add(coverage[id], count_);
    }
}

float RenderAverage::deviation(const Moments& moments) const {
    return static_cast<float>(std::sqrt(moments.squares / (count_ - 1)));
}

void RenderAverage::append_values(Image& image, const std::string& name) const {
    // The largest finite half.
    constexpr float largest_half = 65504;
    std::vector<float> mean, noise;
    for (const Moments& moments : values_.at(name)) {
        mean.push_back(static_cast<float>(moments.mean));
        noise.push_back(deviation(moments));
    }
    const bool varied = append_noise(image, name, std::move(noise));
    const bool fits = std::ranges::all_of(mean, [](float value) { return std::abs(value) <= largest_half; });
    if (varied) image.channels.back().is_color = fits;
    image.channels.push_back({name, std::move(mean), varied && fits});
}

void RenderAverage::append_mattes(Image& image, const View& layer) const {
    const std::vector<MatteMoments>& pixels = mattes_.at(layer.name);
    const std::size_t first = image.channels.size();
    for (const std::string& name : layer.channels)
        image.channels.push_back({name, std::vector<float>(pixels.size()), false});
    std::vector<float> noise(pixels.size());
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        std::vector<std::pair<float, float>> ranks;
        for (const auto& [id, moments] : pixels[i]) {
            ranks.emplace_back(static_cast<float>(moments.mean), id);
            noise[i] = std::max(noise[i], deviation(moments));
        }
        std::ranges::sort(ranks, std::greater{});
        for (std::size_t rank = 0; rank < std::min(ranks.size(), layer.channels.size() / 2); ++rank) {
            image.channels[first + 2 * rank].values[i] = ranks[rank].second;
            image.channels[first + 2 * rank + 1].values[i] = ranks[rank].first;
        }
    }
    append_noise(image, layer.name, std::move(noise));
}

Image RenderAverage::reference() const {
    if (count_ < 2) fail(ErrorKind::input, "measuring noise takes at least two renders; 16 are a good number");
    Image image{first_.width, first_.height, first_.window, {}, first_.attributes};
    image.attributes.erase("angara.seed");
    image.attributes.erase("angara.devices");
    image.attributes[renders_attribute] = count_;
    for (const View& layer : layers_of(first_)) {
        if (layer.kind == ViewKind::mattes) {
            append_mattes(image, layer);
        } else {
            for (const std::string& channel : layer.channels) append_values(image, channel);
        }
    }
    return image;
}

} // namespace angara::engine
