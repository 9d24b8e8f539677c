#include "film/film.h"

#include <algorithm>

#include <tbb/parallel_for.h>

#include "shared/film.h"

namespace angara::engine {
namespace {

template <typename Body>
void for_each_index(std::size_t count, const Body& body) {
    tbb::parallel_for(tbb::blocked_range<std::size_t>{0, count, 1 << 14}, [&](const auto& range) {
        for (std::size_t i = range.begin(); i != range.end(); ++i) body(i);
    });
}

} // namespace

Film::Film(int width, int height, const Window& window, std::vector<SumChannel> channels)
    : width_(width), height_(height), window_(window), channels_(std::move(channels)),
      level_size_(std::ranges::count(channels_, 0, &SumChannel::level)) {}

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
    if (!other.sums_.values.empty()) add(std::move(other.sums_));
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

double Film::scaled_sum(std::size_t pixel, std::size_t channel) const {
    constexpr double step = 1.0 / (1U << FILM_LEVEL_BITS);
    const std::uint64_t* own = sums(pixel);
    auto total = static_cast<double>(own[channel]);
    double unit = step;
    for (std::size_t c = channel + level_size_; c < channels_.size(); c += level_size_, unit *= step)
        total += unit * static_cast<double>(own[c]);
    return total;
}

std::vector<Channel> Film::means() const {
    std::vector<Channel> means(level_size_);
    tbb::parallel_for(std::size_t{0}, means.size(), [&](std::size_t c) {
        means[c] = {channels_[c].name, std::vector<float>(pixel_count(), channels_[c].without_samples)};
    });
    for_each_index(pixel_count(), [&](std::size_t pixel) {
        const double samples = this->samples(pixel);
        if (samples == 0) return;
        const std::size_t index = row_index(pixel);
        for (std::size_t c = 0; c < means.size(); ++c)
            means[c].values[index] = static_cast<float>(scaled_sum(pixel, c) / (samples * channels_[c].scale));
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
