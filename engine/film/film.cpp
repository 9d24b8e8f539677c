#include "film/film.h"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

#include "shared/film.h"

namespace angara::engine {
namespace {

/// A sample may be this many powers of two brighter than the brightest light, as unlikely paths are.
constexpr int headroom_bits = 10;

template <typename Body>
void for_each_index(std::size_t count, const Body& body) {
    tbb::parallel_for(tbb::blocked_range<std::size_t>{0, count, 1 << 14}, [&](const auto& range) {
        for (std::size_t i = range.begin(); i != range.end(); ++i) body(i);
    });
}

} // namespace

float film_scale(float brightest) {
    const int exponent = brightest > 0 ? std::clamp(std::ilogb(brightest), -80, 120) + 1 : 0;
    return std::ldexp(1.0f, FILM_SAMPLE_BITS - headroom_bits - exponent);
}

Sums::Sums(std::uint32_t first_pixel, std::uint32_t pixel_count)
    : first_pixel_(first_pixel), size_(std::size_t{pixel_count} * FILM_CHANNELS),
      values_(std::make_unique_for_overwrite<std::uint64_t[]>(size_)) {}

Film::Film(int width, int height, const Window& window, float scale)
    : width_(width), height_(height), window_(window), scale_(scale),
      samples_(static_cast<std::size_t>(window.width) * window.height) {}

void Film::add(Sums sums) {
    if (sums_.values().empty()) {
        if (sums.values().size() == samples_.size() * FILM_CHANNELS) {
            sums_ = std::move(sums);
            return;
        }
        sums_ = Sums{0, pixel_count()};
        std::ranges::fill(sums_.values(), 0);
    }
    const std::span<const std::uint64_t> from = sums.values();
    const std::span<std::uint64_t> to = sums_.values().subspan(std::size_t{sums.first_pixel()} * FILM_CHANNELS);
    for_each_index(from.size(), [&](std::size_t i) { to[i] += from[i]; });
}

void Film::count(std::uint32_t first_pixel, std::uint32_t pixel_count, std::uint32_t samples) {
    for (std::uint32_t& held : std::span{samples_}.subspan(first_pixel, pixel_count)) held += samples;
}

Image Film::resolve() const {
    Image image{width_, height_, window_, {{"R"}, {"G"}, {"B"}, {"A"}}};
    tbb::parallel_for(std::size_t{0}, image.channels.size(),
                      [&](std::size_t c) { image.channels[c].values.resize(samples_.size()); });

    for_each_index(samples_.size(), [&](std::size_t pixel) {
        const double samples = samples_[pixel];
        if (samples == 0) return;
        const gpu::PixelPosition at = gpu::pixel_position(pixel, window_.width, window_.height);
        const std::size_t index = std::size_t{at.y} * window_.width + at.x;
        const std::span<const std::uint64_t> sums = sums_.values().subspan(pixel * FILM_CHANNELS);
        for (std::size_t c = 0; c < 3; ++c) {
            image.channels[c].values[index] = static_cast<float>(static_cast<double>(sums[c]) / (samples * scale_));
        }
        image.channels[3].values[index] =
            static_cast<float>(1 - static_cast<double>(sums[3]) / (samples * FILM_ALPHA_SCALE));
    });
    return image;
}

} // namespace angara::engine
