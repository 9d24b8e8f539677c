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

void Sums::resize(std::uint32_t first_pixel, std::uint32_t pixel_count, std::size_t channels) {
    first_pixel_ = first_pixel;
    size_ = pixel_count * channels;
    if (size_ <= capacity_) return;
    values_ = std::make_unique_for_overwrite<std::uint64_t[]>(size_);
    capacity_ = size_;
}

Film::Film(int width, int height, const Window& window, std::vector<SumChannel> channels)
    : width_(width), height_(height), window_(window), channels_(std::move(channels)),
      samples_(static_cast<std::size_t>(window.width) * window.height) {}

void Film::add(Sums& sums) {
    if (sums_.values().empty()) {
        if (sums.values().size() == samples_.size() * channels_.size()) {
            std::swap(sums_, sums);
            return;
        }
        sums_.resize(0, pixel_count(), channels_.size());
        std::ranges::fill(sums_.values(), 0);
    }
    const std::span<const std::uint64_t> from = sums.values();
    const std::span<std::uint64_t> to = sums_.values().subspan(std::size_t{sums.first_pixel()} * channels_.size());
    for_each_index(from.size(), [&](std::size_t i) { to[i] += from[i]; });
}

void Film::count(std::uint32_t first_pixel, std::uint32_t pixel_count, std::uint32_t samples) {
    for (std::uint32_t& held : std::span{samples_}.subspan(first_pixel, pixel_count)) held += samples;
}

std::size_t Film::row_index(std::size_t pixel) const {
    const gpu::PixelPosition at = gpu::pixel_position(pixel, window_.width, window_.height);
    return std::size_t{at.y} * window_.width + at.x;
}

std::vector<Channel> Film::means() const {
    std::vector<Channel> means(channels_.size());
    tbb::parallel_for(std::size_t{0}, means.size(), [&](std::size_t c) {
        means[c] = {channels_[c].name, std::vector<float>(samples_.size(), channels_[c].without_samples)};
    });
    for_each_index(samples_.size(), [&](std::size_t pixel) {
        const double samples = samples_[pixel];
        if (samples == 0) return;
        const std::size_t index = row_index(pixel);
        const std::span<const std::uint64_t> sums = sums_.values().subspan(pixel * means.size());
        for (std::size_t c = 0; c < means.size(); ++c)
            means[c].values[index] = static_cast<float>(static_cast<double>(sums[c]) / (samples * channels_[c].scale));
    });
    return means;
}

std::vector<float> Film::sample_counts() const {
    std::vector<float> counts(samples_.size());
    for_each_index(counts.size(),
                   [&](std::size_t pixel) { counts[row_index(pixel)] = static_cast<float>(samples_[pixel]); });
    return counts;
}

} // namespace angara::engine
