#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace angara {

enum class PixelFilter { box, gaussian, blackman_harris };

/// Angara's own, or Open Image Denoise 2, which is loaded at run time.
enum class Denoiser { regression, oidn };

/// `learned` first finds out where the frame's light comes from, and sends its paths there. Both converge to one
/// picture.
enum class Sampler { learned, plain };

/// A rectangle of pixels, counted from the top left.
struct Window {
    int x = 0, y = 0, width = 0, height = 0;
    bool operator==(const Window&) const = default;
};

/// Everything besides the scene that decides the pixels.
struct RenderSettings {
    int width = 1280, height = 720;
    /// Renders only this part of the frame; its pixels are those of the whole frame.
    std::optional<Window> crop;
    /// Samples for each pixel, from 1 to `max_samples`.
    int samples = 128;
    /// Seconds of sampling after which to stop early. Pixels that are still sampled end with one count, at least 1.
    std::optional<double> time_limit;
    /// Stops sampling a pixel once its noise, relative to its value, is below this. 0.01 is hard to see.
    std::optional<float> noise_threshold;
    std::uint32_t seed = 0;
    /// From 0, which is direct light only, to `max_bounce_limit`.
    int max_bounces = 12;
    /// Scales a sample down so that no channel exceeds this.
    std::optional<float> clamp;
    PixelFilter filter = PixelFilter::blackman_harris;
    /// Hides the sky from the camera, and leaves alpha 0 there.
    bool transparent = false;
    /// What to render besides the picture: names such as "depth" and "normal", or "all".
    std::vector<std::string> aovs;
    /// The depth and the distance where a pixel shows nothing. It may be infinite.
    float depth_miss = 0;
    /// Metres within which a surface occludes, for the AOV "ao".
    float ao_distance = 1;
    /// Denoises R, G and B, and keeps the originals as noisy.R, noisy.G and noisy.B.
    std::optional<Denoiser> denoiser;
    /// The regression adds its features, their variances and the bandwidths that it chose as layers.
    bool denoise_debug = false;
    /// Like `clamp`, but only for light that has bounced more than once.
    std::optional<float> clamp_indirect;
    /// Blurs glossy surfaces that a path meets after a blurry bounce, as Cycles' Filter Glossy does; 1 is usual.
    std::optional<float> filter_glossy;
    Sampler sampler = Sampler::learned;
    /// Looks textures up in smaller copies, chosen by a ray's footprint; never for opacity or emission.
    bool mip_maps = false;
    /// The most bytes of a device that textures take. The levels that the whole frame's camera needs least are dropped.
    std::optional<std::uint64_t> texture_budget;
    /// As `max_bounces`, for one kind of scattering: diffuse and other reflection, transmission, and in media.
    std::optional<int> max_diffuse_bounces, max_glossy_bounces, max_transmission_bounces, max_volume_bounces;

    static constexpr int max_samples = 1 << 20;
    static constexpr int max_bounce_limit = 1024;
    static constexpr int max_bounce_limit_of_kind = 254;
    static constexpr int max_size = 32768;
};

/// How far a render has come, in camera paths.
struct Progress {
    std::uint64_t done = 0, total = 0;
    /// Since sampling began.
    double seconds = 0;
};

/// Called about twenty times a second on the thread that renders, also while kernels compile. Returning false cancels.
using ProgressCallback = std::function<bool(const Progress&)>;

} // namespace angara
