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

Film::Film(int width, int height, const Window& window, std::vector<SumChannel> channels)
    : width_(width), height_(height), window_(window), channels_(std::move(channels)) {}

void Film::add(Sums sums) {
    if (sums_.values.empty()) {
        const std::size_t size = pixel_count() * channels_.size();
        if (sums.values.size() == size) {
            sums_ = std::move(sums);
            return;
        }
        const auto zeros = std::make_shared<std::vector<std::uint64_t>>(size);
        sums_ = {0, *zeros, zeros};
    }
    const std::span<std::uint64_t> to = sums_.values.subspan(std::size_t{sums.first_pixel} * channels_.size());
    for_each_index(sums.values.size(), [&](std::size_t i) { to[i] += sums.values[i]; });
}

void Film::count(std::uint32_t first_pixel, std::uint32_t pixel_count, std::uint32_t samples) {
    if (pixel_count == this->pixel_count()) {
        shared_samples_ += samples;
        return;
    }
    own_samples_.resize(this->pixel_count());
    for (std::uint32_t& held : std::span{own_samples_}.subspan(first_pixel, pixel_count)) held += samples;
}

void Film::count(std::span<const std::uint32_t> pixels, std::uint32_t samples) {
    own_samples_.resize(pixel_count());
    for (const std::uint32_t pixel : pixels) own_samples_[pixel] += samples;
}

void Film::release() {
    sums_ = {};
    shared_samples_ = 0;
    own_samples_ = std::vector<std::uint32_t>{};
    planes_.clear();
}

std::pair<std::uint32_t, std::uint32_t> Film::sample_range() const {
    if (own_samples_.empty()) return {shared_samples_, shared_samples_};
    std::uint32_t least = own_samples_.front(), most = least;
    for (const std::uint32_t own : own_samples_) {
        least = std::min(least, own);
        most = std::max(most, own);
    }
    return {shared_samples_ + least, shared_samples_ + most};
}

std::size_t Film::row_index(std::size_t pixel) const {
    const gpu::PixelPosition at = gpu::pixel_position(pixel, window_.width, window_.height);
    return std::size_t{at.y} * window_.width + at.x;
}

std::vector<Channel> Film::means() const {
    std::vector<Channel> means(channels_.size());
    tbb::parallel_for(std::size_t{0}, means.size(), [&](std::size_t c) {
        means[c] = {channels_[c].name, std::vector<float>(pixel_count(), channels_[c].without_samples)};
    });
    for_each_index(pixel_count(), [&](std::size_t pixel) {
        const double samples = this->samples(pixel);
        if (samples == 0) return;
        const std::size_t index = row_index(pixel);
        const std::span<const std::uint64_t> sums = sums_.values.subspan(pixel * means.size());
        for (std::size_t c = 0; c < means.size(); ++c)
            means[c].values[index] = static_cast<float>(static_cast<double>(sums[c]) / (samples * channels_[c].scale));
    });
    return means;
}

std::vector<float> Film::sample_counts() const {
    std::vector<float> counts(pixel_count());
    for_each_index(counts.size(),
                   [&](std::size_t pixel) { counts[row_index(pixel)] = static_cast<float>(samples(pixel)); });
    return counts;
}

} // namespace angara::engine
