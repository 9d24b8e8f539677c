#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "image/image.h"

namespace angara::engine {

/// The power of two by which samples are multiplied on their way into the sums, in a scene whose lights reach
/// `brightest`.
float film_scale(float brightest);

/// The sums of a run of pixels, as a device holds them: FILM_CHANNELS for each, in the order of `pixel_position`.
class Sums {
public:
    Sums() = default;
    /// Uninitialised, since a read from the device fills them.
    Sums(std::uint32_t first_pixel, std::uint32_t pixel_count);

    std::uint32_t first_pixel() const { return first_pixel_; }
    std::span<std::uint64_t> values() const { return {values_.get(), size_}; }

private:
    std::uint32_t first_pixel_ = 0;
    std::size_t size_ = 0;
    std::unique_ptr<std::uint64_t[]> values_;
};

/// The exact sums of a frame's samples. Whatever the order in which they are added, the bits are the same.
class Film {
public:
    /// Of `window`, in a frame of `width` by `height`.
    Film(int width, int height, const Window& window, float scale);

    const Window& window() const { return window_; }
    float scale() const { return scale_; }
    std::uint32_t pixel_count() const { return static_cast<std::uint32_t>(samples_.size()); }

    void add(Sums sums);
    /// Records that a run of pixels has gained `samples` each.
    void count(std::uint32_t first_pixel, std::uint32_t pixel_count, std::uint32_t samples);

    /// The means. A pixel without samples is transparent black.
    Image resolve() const;

private:
    int width_, height_;
    Window window_;
    float scale_;
    /// Empty until something is added.
    Sums sums_;
    std::vector<std::uint32_t> samples_;
};

} // namespace angara::engine
