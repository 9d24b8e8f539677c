#include "image/compare_report.h"

#include <algorithm>
#include <cmath>

extern "C" {
#include <b64/cencode.h>
}
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/printable.h"
#include "image/output.h"
#include "image/png.h"
#include "image/view.h"

namespace angara::engine {
namespace {

std::string_view test_name(const LayerComparison& result) {
    if (result.layer.kind == ViewKind::id) return "exact";
    return result.knows_noise ? "noise" : "tolerance";
}

/// Encoded for display.
vec3 difference_color(const PixelComparison& pixel, double max_error) {
    const float size = std::abs(pixel.difference);
    if (!std::isfinite(size)) return {1, 0, 1};
    if (pixel.is_outlier()) {
        const vec3 hue = pixel.difference > 0 ? vec3{1, 0.2f, 0.1f} : vec3{0.1f, 0.5f, 1};
        return hue * (0.4f + 0.6f * static_cast<float>(std::sqrt(size / max_error)));
    }
    return vec3{size > 0 ? 0.35f * size / pixel.limit : 0} + (pixel.in_failed_block ? vec3{0.3f, 0.25f, 0} : vec3{0});
}

/// R, G and B, encoded for display.
Image difference_picture(const Window& window, std::span<const LayerComparison> layers) {
    Image picture{window.width, window.height, {0, 0, window.width, window.height}, {{"R"}, {"G"}, {"B"}}};
    const auto badness = [](const PixelComparison& pixel) {
        const float share = pixel.difference == 0 ? 0 : std::abs(pixel.difference) / pixel.limit;
        return std::tuple{pixel.is_outlier(), pixel.in_failed_block, share};
    };
    for (std::size_t i = 0; i < layers.front().pixels.size(); ++i) {
        const auto worst = std::ranges::max_element(layers, {}, [&](const auto& of) { return badness(of.pixels[i]); });
        const vec3 color = difference_color(worst->pixels[i], worst->max_error);
        for (int c = 0; c < 3; ++c) picture.channels[c].values.push_back(color[c]);
    }
    return picture;
}

Image signed_difference(const ImagePair& images, const Comparison& comparison) {
    Image difference{images.image.width, images.image.height, images.image.window};
    for (const LayerComparison& result : comparison.layers) {
        const View& layer = result.layer;
        if (layer.kind == ViewKind::id || layer.kind == ViewKind::mattes) {
            Channel& channel = difference.channels.emplace_back(Channel{layer.name + ".Y"});
            for (const PixelComparison& pixel : result.pixels) channel.values.push_back(pixel.difference);
            continue;
        }
        for (const std::string& name : layer.channels) {
            std::vector<float>& values = difference.channels.emplace_back(*images.image.find(name)).values;
            std::ranges::transform(values, images.reference.find(name)->values, values.begin(),
                                   [](float a, float b) { return a == b ? 0 : a - b; });
        }
    }
    return difference;
}

std::string base64(std::string_view bytes) {
    std::string text(2 * bytes.size() + 8, '\0');
    base64_encodestate state{};
    base64_init_encodestate(&state);
    const int size = base64_encode_block(bytes.data(), static_cast<int>(bytes.size()), text.data(), &state);
    text.resize(size + base64_encode_blockend(&text[size], &state));
    std::erase(text, '\n');
    return text;
}

std::string escaped(std::string_view text) {
    std::string html;
    for (const char c : text) html += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string{c};
    return html;
}

/// The reference and the image are drawn as one picture, so that they share the range of depths or positions.
std::array<Bitmap, 2> draw_both(const ImagePair& images, const View& layer) {
    const Window window{0, 0, images.image.window.width, 2 * images.image.window.height};
    Image stacked{window.width, window.height, window};
    for (const std::string& name : layer.channels) {
        std::vector<float>& values = stacked.channels.emplace_back(*images.reference.find(name)).values;
        std::ranges::copy(images.image.find(name)->values, std::back_inserter(values));
    }
    View view = layer;
    if (!images.is_linear) view.kind = ViewKind::share;
    const Bitmap both = draw_view(stacked, view, {.tonemap = Tonemap::srgb});
    const auto middle = both.samples.begin() + std::ssize(both.samples) / 2;
    return {Bitmap{"expected", window.width, window.height / 2, 3, both.type, {both.samples.begin(), middle}},
            Bitmap{"actual", window.width, window.height / 2, 3, both.type, {middle, both.samples.end()}}};
}

std::string figure(const Bitmap& bitmap, std::string_view caption) {
    return fmt::format(
        "<figure><img src=\"data:image/png;base64,{0}\" alt=\"{1}\"><figcaption>{1}</figcaption></figure>\n",
        base64(encode_png(bitmap)), caption);
}

std::string layer_section(const ImagePair& images, const LayerComparison& result) {
    std::string html = fmt::format("<h2>{} {}</h2>\n<div>\n", escaped(result.layer.name),
                                   result.faults.empty() ? "agrees" : "differs");
    for (const Bitmap& bitmap : draw_both(images, result.layer)) html += figure(bitmap, bitmap.name);
    const Image picture = difference_picture(images.image.window, {&result, 1});
    return html +
           figure(draw_view(picture, {"", ViewKind::share, {"R", "G", "B"}}, {.tonemap = Tonemap::srgb}),
                  "difference") +
           "</div>\n";
}

} // namespace

std::string comparison_text(const Comparison& comparison) {
    std::size_t width = std::string_view{"layer"}.size();
    for (const LayerComparison& result : comparison.layers)
        width = std::max(width, printable_line(result.layer.name).size());
    std::string text;
    if (!comparison.layers.empty()) {
        text = fmt::format("{:<{}}  test            mean   mean abs       rmse        max  outliers\n", "layer", width);
    }
    for (const LayerComparison& result : comparison.layers) {
        text += fmt::format("{:<{}}  {:<9}  {:>9.3g}  {:>9.3g}  {:>9.3g}  {:>9.3g}  {:>8}\n",
                            printable_line(result.layer.name), width, test_name(result), result.mean_error,
                            result.mean_absolute_error, result.rmse, result.max_error, result.outliers);
    }
    for (const std::string& fault : comparison.faults) text += printable_line(fault) + '\n';
    for (const LayerComparison& result : comparison.layers) {
        for (const std::string& fault : result.faults) text += printable_line(result.layer.name + ": " + fault) + '\n';
    }
    return text + (comparison.agrees() ? "The images agree.\n" : "The images differ.\n");
}

std::string comparison_json(const Comparison& comparison) {
    using Json = nlohmann::ordered_json;
    Json layers = Json::object();
    for (const LayerComparison& result : comparison.layers) {
        layers[result.layer.name] = {{"test", test_name(result)},
                                     {"mean_error", result.mean_error},
                                     {"mean_absolute_error", result.mean_absolute_error},
                                     {"rmse", result.rmse},
                                     {"max_error", result.max_error},
                                     {"outliers", result.outliers},
                                     {"not_finite", result.not_finite},
                                     {"block_sigmas", result.block_sigmas},
                                     {"image_sigmas", result.image_sigmas},
                                     {"faults", result.faults}};
    }
    const Json json{{"agree", comparison.agrees()}, {"faults", comparison.faults}, {"layers", layers}};
    // In ASCII, since terminals also obey control characters that JSON need not escape.
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::string comparison_page(const ImagePair& images, const Comparison& comparison, std::string_view title) {
    std::string html = fmt::format(R"(<!DOCTYPE html>
<meta charset="utf-8">
<title>{0}</title>
<style>
body {{ background: #222; color: #ddd; font-family: sans-serif }}
div {{ display: flex; gap: 8px }}
figure {{ flex: 1; margin: 0 }}
img {{ width: 100%; image-rendering: pixelated }}
</style>
<h1>{0}</h1>
<pre>{1}</pre>
<p>A difference is grey within its limit, red above it and blue below. Yellow marks a block whose mean is off.</p>
)",
                                   escaped(title), escaped(comparison_text(comparison)));
    for (const bool agrees : {false, true}) {
        for (const LayerComparison& result : comparison.layers) {
            if (result.faults.empty() == agrees) html += layer_section(images, result);
        }
    }
    return html;
}

void write_difference(const std::filesystem::path& path, const ImagePair& images, const Comparison& comparison) {
    const ImageFormat format = output_format(path);
    if (format == ImageFormat::exr || format == ImageFormat::pfm) {
        write_image(path, signed_difference(images, comparison), {});
        return;
    }
    Image picture = difference_picture(images.image.window, comparison.layers);
    for (Channel& channel : picture.channels)
        std::ranges::transform(channel.values, channel.values.begin(), srgb_to_linear);
    write_image(path, picture, {.tonemap = Tonemap::srgb});
}

} // namespace angara::engine
