#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "film/sample_run.h"
#include "image/image.h"

namespace angara::engine {

/// One of the sums that each pixel has.
struct SumChannel {
    std::string name;
    /// Samples are multiplied by this power of two on their way in.
    float scale = 1;
    /// The mean of a pixel without samples.
    float without_samples = 0;
    /// As in shared/film.h. `scale` is that of level 0, and each further level repeats all of its channels.
    int level = 0;

    bool operator==(const SumChannel&) const = default;
};

/// The sums of a run of pixels, as a device holds them: all channels for each, in the order of `pixel_position`.
struct Sums {
    std::uint32_t first_pixel = 0;
    std::span<std::uint64_t> values;
    /// Keeps the values alive.
    std::shared_ptr<void> memory;
};

/// The exact sums of a frame's samples, and its planes: what is known of a pixel but cannot be added up. Whatever the
/// order in which sums are added, the bits are the same. Copies share the sums, so add to a film only while no copy is
/// read.
class Film {
public:
    /// Of `window`, in a frame of `width` by `height`.
    Film(int width, int height, const Window& window, std::vector<SumChannel> channels);

    const Window& window() const { return window_; }
    const std::vector<SumChannel>& channels() const { return channels_; }
    std::uint32_t pixel_count() const { return static_cast<std::uint32_t>(window_.width) * window_.height; }

    /// May keep the memory of `sums`, and add later ones there.
    void add(Sums sums);
    /// Adds a film with the same window and channels. Its samples must be others than this one's.
    void add(Film other);
    /// Hands over the sums, which may be empty, and begins them anew.
    Sums take_sums() { return std::exchange(sums_, {}); }

    /// The run that `count` extends, and those that are complete. At first there is one, from sample 0.
    const SampleRun& open_run() const { return runs_.back(); }
    const std::vector<SampleRun>& runs() const { return runs_; }
    void set_runs(std::vector<SampleRun> runs) { runs_ = std::move(runs); }
    /// Opens the run that begins at `first`, joined with those that continue it; or else a new one.
    void open_run_at(std::uint32_t first);
    /// Records that some pixels have gained `samples` each.
    void count(std::uint32_t first_pixel, std::uint32_t pixel_count, std::uint32_t samples);
    void count(std::span<const std::uint32_t> pixels, std::uint32_t samples);
    /// Frees all that it holds. Only its shape may be asked for afterwards.
    void release();

    void set_planes(std::vector<Channel> planes) { planes_ = std::move(planes); }
    /// Empty until they are set.
    const std::vector<Channel>& planes() const { return planes_; }
    std::vector<Channel> take_planes() { return std::move(planes_); }

    /// Of the film's size, without channels.
    Image blank_image() const { return {width_, height_, window_}; }
    /// These are in rows from the top, as an image has them. The means are one for each channel of level 0.
    std::vector<Channel> means() const;
    std::vector<float> sample_counts() const;

    /// The fewest and the most that a pixel has.
    std::pair<std::uint32_t, std::uint32_t> sample_range() const;

    /// These count pixels in the order of the sums.
    std::uint32_t samples(std::size_t pixel) const {
        std::uint32_t total = 0;
        for (const SampleRun& run : runs_) total += run.samples(pixel);
        return total;
    }
    std::uint32_t samples_in_second_half(std::size_t pixel) const;
    /// Empty until something is added.
    std::span<const std::uint64_t> all_sums() const { return sums_.values; }
    /// All channels of one, as they are stored. The film must not be empty.
    const std::uint64_t* sums(std::size_t pixel) const { return &sums_.values[pixel * channels_.size()]; }
    /// Of a channel of level 0 and its finer levels together.
    double sum(std::size_t pixel, std::size_t channel) const {
        return scaled_sum(pixel, channel) / channels_[channel].scale;
    }
    bool has_finer_levels() const { return level_size_ < channels_.size(); }
    /// Its place in an image.
    std::size_t row_index(std::size_t pixel) const;

private:
    double scaled_sum(std::size_t pixel, std::size_t channel) const;

    int width_, height_;
    Window window_;
    std::vector<SumChannel> channels_;
    std::size_t level_size_;
    /// Empty until something is added.
    Sums sums_;
    /// Never empty.
    std::vector<SampleRun> runs_{1};
    std::vector<Channel> planes_;
};

} // namespace angara::engine
