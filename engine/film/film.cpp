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

void Film::add(Film other) {
    std::ranges::move(other.runs_, std::back_inserter(runs_));
    if (other.sums_.values.empty()) return;
    for (std::size_t c = 0; c < channels_.size(); ++c) {
        const int shift = std::clamp(std::ilogb(channels_[c].scale) - std::ilogb(other.channels_[c].scale), -63, 63);
        if (shift == 0) continue;
        for_each_index(pixel_count(), [&](std::size_t pixel) {
            std::uint64_t& sum = other.sums_.values[pixel * channels_.size() + c];
            sum = shift < 0 ? sum >> -shift : std::min(sum, UINT64_MAX >> 1 >> shift) << shift;
        });
    }
    add(std::move(other.sums_));
}

void Film::open_run_at(std::uint32_t first) {
    std::ranges::sort(runs_, {}, &SampleRun::first);
    SampleRun open{first};
    std::vector<SampleRun> closed;
    for (SampleRun& run : runs_) {
        const auto [least, most] = run.range();
        if (most == 0) continue;
        if (open.own.empty() && run.first == first + open.shared) {
            open.shared += least == most ? least : run.shared;
            if (least != most) open.own = std::move(run.own);
        } else {
            closed.push_back(std::move(run));
        }
    }
    runs_ = std::move(closed);
    runs_.push_back(std::move(open));
}

void Film::count(std::uint32_t first_pixel, std::uint32_t pixel_count, std::uint32_t samples) {
    SampleRun& run = runs_.back();
    if (pixel_count == this->pixel_count()) {
        run.shared += samples;
        return;
    }
    run.own.resize(this->pixel_count());
    for (std::uint32_t& held : std::span{run.own}.subspan(first_pixel, pixel_count)) held += samples;
}

void Film::count(std::span<const std::uint32_t> pixels, std::uint32_t samples) {
    std::vector<std::uint32_t>& own = runs_.back().own;
    own.resize(pixel_count());
    for (const std::uint32_t pixel : pixels) own[pixel] += samples;
}

void Film::release() {
    sums_ = {};
    runs_ = std::vector<SampleRun>(1);
    planes_.clear();
}

std::pair<std::uint32_t, std::uint32_t> Film::sample_range() const {
    if (runs_.size() == 1) return runs_.front().range();
    SampleRun all{.own = std::vector<std::uint32_t>(pixel_count())};
    for_each_index(pixel_count(), [&](std::size_t pixel) { all.own[pixel] = samples(pixel); });
    return all.range();
}

std::uint32_t Film::samples_in_second_half(std::size_t pixel) const {
    std::uint32_t total = 0;
    for (const SampleRun& run : runs_)
        total += gpu::samples_in_second_half(run.first + run.samples(pixel)) - gpu::samples_in_second_half(run.first);
    return total;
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
