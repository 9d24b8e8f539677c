#include "image/compare.h"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "base/error.h"
#include "base/file.h"
#include "image/compare_layers.h"
#include "image/decode.h"
#include "image/exr.h"
#include "image/pfm.h"

namespace angara::engine {
namespace {

/// Rare paths that no render of the reference took make outliers: in the regression scenes, under half of this.
constexpr double noisy_outliers = 0.005;

struct ImageFile {
    Image image;
    bool is_linear = true;
};

ImageFile read_any_image(const std::filesystem::path& path) {
    const std::string bytes = read_file(path);
    if (is_exr(bytes)) return {decode_exr(bytes, path.string())};
    if (is_pfm(bytes)) return {decode_pfm(bytes, path.string())};
    const Bitmap bitmap = decode_bitmap(bytes, path.string()).bitmap;
    Image image{bitmap.width, bitmap.height, {0, 0, bitmap.width, bitmap.height}, {{"R"}, {"G"}, {"B"}}};
    if (bitmap.has_alpha()) image.channels.push_back({"A"});
    for (int y = 0; y < bitmap.height; ++y) {
        for (int x = 0; x < bitmap.width; ++x) {
            const vec4 texel = bitmap.texel(x, y);
            for (int c = 0; c < std::ssize(image.channels); ++c) image.channels[c].values.push_back(texel[c]);
        }
    }
    return {std::move(image), bitmap.type == SampleType::float32};
}

std::size_t pixel_count(const Window& window) { return static_cast<std::size_t>(window.width) * window.height; }

void match_alpha(Image& image, const Image& other) {
    if (other.find("A") && !image.find("A"))
        image.channels.push_back({"A", std::vector<float>(pixel_count(image.window), 1)});
}

/// One pixel of one channel.
struct Residual {
    /// Image minus reference.
    double error = 0;
    /// What is allowed without noise, and the error's standard deviation.
    double tolerance = 0, deviation = 0;
    /// What is allowed with noise.
    double limit = 0;
};

struct Judge {
    const Image &image, &reference;
    const CompareOptions& options;

    LayerComparison compare(const View& layer) const {
        LayerComparison result{layer};
        result.pixels.resize(pixel_count(image.window));
        const bool is_matte = layer.kind == ViewKind::mattes;
        const std::size_t channels = is_matte ? 1 : layer.channels.size();
        for (std::size_t c = 0; c < channels; ++c) {
            std::vector<Residual> residuals = residuals_of(layer, c);
            const Channel* noise =
                layer.kind == ViewKind::id ? nullptr : noise_of(is_matte ? layer.name : layer.channels[c]);
            if (noise) allow_for_noise(residuals, *noise);
            result.knows_noise |= noise != nullptr;
            add_figures(result, residuals, channels);
            // A distance has no sign, so its mean is not expected to vanish.
            if (noise && !is_matte) test_means(result, residuals);
        }
        result.rmse = std::sqrt(result.rmse);
        for (const PixelComparison& pixel : result.pixels) {
            result.outliers += pixel.is_outlier() ? 1 : 0;
            result.not_finite += std::isfinite(pixel.difference) ? 0 : 1;
        }
        result.faults = faults_of(result);
        return result;
    }

    std::vector<Residual> residuals_of(const View& layer, std::size_t channel) const {
        const LayerValues actual{image, layer}, expected{reference, layer};
        std::vector<Residual> residuals(pixel_count(image.window));
        for (std::size_t i = 0; i < residuals.size(); ++i) {
            Residual& residual = residuals[i];
            const double a = actual.at(channel, i), b = expected.at(channel, i);
            const bool same = a == b || (std::isnan(a) && std::isnan(b));
            if (layer.kind == ViewKind::id) {
                residual.error = same ? 0 : 1;
            } else if (layer.kind == ViewKind::mattes) {
                residual.error = coverage_distance(actual.coverage(i), expected.coverage(i));
                residual.tolerance = options.absolute + options.relative;
            } else {
                residual.error = same ? 0 : a - b;
                residual.tolerance = options.absolute + (std::isfinite(b) ? options.relative * std::abs(b) : 0);
            }
            residual.limit = residual.tolerance;
        }
        return residuals;
    }

    const Channel* noise_of(const std::string& name) const {
        const std::string noise = std::string{noise_prefix} + name;
        return reference.find(noise) ? reference.find(noise) : image.find(noise);
    }

    /// A few renders can miss a pixel's rare bright paths, so its limit follows the noisiest of its neighbours.
    void allow_for_noise(std::vector<Residual>& residuals, const Channel& noise) const {
        const auto share = [](const Image& of) {
            return 1.0 / std::max(1, integer_attribute(of, renders_attribute, 1));
        };
        const double scale = std::sqrt(options.variance_factor * (share(image) + share(reference)));
        const std::size_t width = image.window.width, height = image.window.height;
        for (std::size_t i = 0; i < residuals.size(); ++i) {
            const std::size_t x = i % width, y = i / width;
            float noisiest = 0;
            for (std::size_t v = y > 0 ? y - 1 : 0; v < std::min(y + 2, height); ++v) {
                for (std::size_t u = x > 0 ? x - 1 : 0; u < std::min(x + 2, width); ++u)
                    noisiest = std::max(noisiest, noise.values[v * width + u]);
            }
            residuals[i].deviation = scale * std::max(0.0f, noise.values[i]);
            residuals[i].limit += options.sigmas * scale * noisiest;
        }
    }

    /// Leaves the mean square in `rmse`.
    static void add_figures(LayerComparison& result, const std::vector<Residual>& residuals, std::size_t channels) {
        const double weight = 1 / static_cast<double>(residuals.size() * channels);
        for (std::size_t i = 0; i < residuals.size(); ++i) {
            const double error = residuals[i].error, size = std::abs(error), limit = residuals[i].limit;
            PixelComparison& pixel = result.pixels[i];
            if (!std::isfinite(error)) pixel.difference = INFINITY;
            if (!std::isfinite(error)) continue;
            // Quotients are compared crosswise, since a limit may be 0.
            const bool is_worse = size > 0 && size * pixel.limit >= std::abs(pixel.difference) * limit;
            if (is_worse && std::isfinite(pixel.difference)) {
                pixel.difference = static_cast<float>(error);
                pixel.limit = static_cast<float>(limit);
            }
            result.mean_error += weight * error;
            result.mean_absolute_error += weight * size;
            result.rmse += weight * error * error;
            result.max_error = std::max(result.max_error, size);
        }
    }

    template <typename Visit>
    void for_each_pixel(const Window& region, const Visit& visit) const {
        for (int y = region.y; y < std::min(region.y + region.height, image.window.height); ++y) {
            for (int x = region.x; x < std::min(region.x + region.width, image.window.width); ++x)
                visit(static_cast<std::size_t>(y) * image.window.width + x);
        }
    }

    /// How far the region's mean is past its tolerance, in standard deviations. Light has heavy tails, so each error
    /// counts only up to its limit, and the largest not at all.
    double sigmas_of_mean(const std::vector<Residual>& residuals, const Window& region) const {
        double sum = 0, largest = 0, tolerance = 0, variance = 0;
        for_each_pixel(region, [&](std::size_t i) {
            const Residual& residual = residuals[i];
            if (!std::isfinite(residual.error)) return;
            // Without noise, an error stays past its tolerance, or a block that should be black could never fail.
            const double bound = residual.limit + residual.tolerance;
            const double error = std::clamp(residual.error, -bound, bound);
            sum += error;
            largest = std::max(largest, std::abs(error));
            tolerance += residual.tolerance;
            variance += residual.deviation * residual.deviation;
        });
        const double excess = std::abs(sum) - largest - tolerance;
        return excess > 0 ? excess / std::sqrt(variance) : 0;
    }

    void test_means(LayerComparison& result, const std::vector<Residual>& residuals) const {
        const Window whole{0, 0, image.window.width, image.window.height};
        result.image_sigmas = std::max(result.image_sigmas, sigmas_of_mean(residuals, whole));
        for (int y = 0; y < whole.height; y += compare_block_size) {
            for (int x = 0; x < whole.width; x += compare_block_size) {
                const Window block{x, y, compare_block_size, compare_block_size};
                const double sigmas = sigmas_of_mean(residuals, block);
                result.block_sigmas = std::max(result.block_sigmas, sigmas);
                if (sigmas > options.sigmas)
                    for_each_pixel(block, [&](std::size_t i) { result.pixels[i].in_failed_block = true; });
            }
        }
    }

    template <typename Predicate>
    std::string first_place(const LayerComparison& result, const Predicate& predicate) const {
        const auto i = std::ranges::find_if(result.pixels, predicate) - result.pixels.begin();
        return fmt::format("{},{}", image.window.x + i % image.window.width, image.window.y + i / image.window.width);
    }

    std::vector<std::string> faults_of(const LayerComparison& result) const {
        std::vector<std::string> faults;
        if (result.not_finite > 0)
            faults.push_back(fmt::format("a NaN or an infinity differs in {} of the pixels", result.not_finite));
        if (options.max_rmse && result.layer.kind != ViewKind::id) {
            if (result.rmse > *options.max_rmse)
                faults.push_back(fmt::format("the RMSE of {:.4g} is past {}", result.rmse, *options.max_rmse));
            return faults;
        }
        const double share = options.outliers.value_or(result.knows_noise ? noisy_outliers : 0);
        const auto allowed = static_cast<std::size_t>(share * static_cast<double>(result.pixels.size()));
        if (result.outliers > allowed) {
            faults.push_back(fmt::format("{} of the pixels differ, where {} may; the first is at {}", result.outliers,
                                         allowed, first_place(result, &PixelComparison::is_outlier)));
        }
        if (result.block_sigmas > options.sigmas) {
            faults.push_back(fmt::format("the means of blocks are off by up to {:.1f} sigma; the first is at {}",
                                         result.block_sigmas, first_place(result, &PixelComparison::in_failed_block)));
        }
        if (result.image_sigmas > options.sigmas)
            faults.push_back(fmt::format("the whole image's mean is off by {:.1f} sigma", result.image_sigmas));
        return faults;
    }
};

std::vector<View> chosen_layers(const Image& image, const std::vector<std::string>& names) {
    std::vector<View> layers = layers_of(image);
    std::erase_if(layers,
                  [&](const View& layer) { return !names.empty() && std::ranges::count(names, layer.name) == 0; });
    return layers;
}

void check_layer_names(const Image& image, const Image& reference, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        if (!chosen_layers(image, {name}).empty() || !chosen_layers(reference, {name}).empty()) continue;
        std::vector<std::string> known;
        for (const View& layer : layers_of(reference)) known.push_back(layer.name);
        fail(ErrorKind::input, "neither image has a layer \"{}\"; the reference has {}", name, fmt::join(known, ", "));
    }
}

/// Returns the layers that are whole in `other`, and adds a fault for the rest.
std::vector<View> find_layers(std::vector<View> layers, const Image& other, std::string_view role, Comparison& result) {
    std::vector<std::string> missing;
    std::erase_if(layers, [&](const View& layer) {
        const std::size_t before = missing.size();
        std::ranges::copy_if(layer.channels, std::back_inserter(missing),
                             [&](const std::string& channel) { return !other.find(channel); });
        return missing.size() > before;
    });
    if (!missing.empty()) result.faults.push_back(fmt::format("the {} lacks {}", role, fmt::join(missing, ", ")));
    return layers;
}

} // namespace

bool PixelComparison::is_outlier() const { return std::abs(difference) > limit; }

bool Comparison::agrees() const {
    return faults.empty() && std::ranges::all_of(layers, [](const auto& layer) { return layer.faults.empty(); });
}

ImagePair read_image_pair(const std::filesystem::path& image, const std::filesystem::path& reference) {
    ImageFile a = read_any_image(image), b = read_any_image(reference);
    if (a.is_linear != b.is_linear) {
        fail(ErrorKind::input, "{} holds linear light and {} is encoded for display; compare two of one kind",
             (a.is_linear ? image : reference).string(), (a.is_linear ? reference : image).string());
    }
    match_alpha(a.image, b.image);
    match_alpha(b.image, a.image);
    return {std::move(a.image), std::move(b.image), a.is_linear};
}

Comparison compare_images(const Image& image, const Image& reference, const CompareOptions& options) {
    check_layer_names(image, reference, options.layers);
    if (const std::string mismatch = window_mismatch(image, reference); !mismatch.empty()) return {{mismatch}};

    Comparison result;
    find_layers(chosen_layers(image, options.layers), reference, "reference", result);
    for (const View& layer : find_layers(chosen_layers(reference, options.layers), image, "image", result))
        result.layers.push_back(Judge{image, reference, options}.compare(layer));

    // Stratified samples' variance does not fall as 1 / n, so it cannot be scaled to another count.
    const int samples = integer_attribute(image, "angara.samples", 0);
    const int expected = integer_attribute(reference, "angara.samples", 0);
    if (samples > 0 && expected > 0 && samples != expected && !options.max_rmse &&
        std::ranges::any_of(result.layers, &LayerComparison::knows_noise)) {
        result.faults.push_back(fmt::format(
            "the image has {} samples and the reference {}, but noise is known for one count only", samples, expected));
    }
    return result;
}

} // namespace angara::engine
