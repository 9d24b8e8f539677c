// The public Image, and denoising one.

#include <algorithm>

#include "angara/denoise.h"
#include "denoise/channels.h"
#include "denoise/oidn.h"
#include "film/denoise_channels.h"
#include "image/composite.h"
#include "image/decode.h"
#include "library/image_state.h"
#include "library/options.h"

namespace angara {

using namespace detail;

namespace {

/// Each pixel is the mean of a square.
engine::Image shrunk(const engine::Image& image, int longest_side) {
    const int width = image.window.width, height = image.window.height;
    const int factor = (std::max(width, height) - 1) / longest_side + 1;
    engine::Image small{(width + factor - 1) / factor, (height + factor - 1) / factor};
    small.window = {0, 0, small.width, small.height};
    for (const engine::Channel& channel : image.channels) {
        if (channel.name != "R" && channel.name != "G" && channel.name != "B" && channel.name != "A") continue;
        std::vector<float> means(std::size_t{1} * small.width * small.height);
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) {
                const int area =
                    std::min(factor, width - x / factor * factor) * std::min(factor, height - y / factor * factor);
                means[y / factor * small.width + x / factor] += channel.values[std::size_t{1} * y * width + x] / area;
            }
        }
        small.channels.push_back({channel.name, std::move(means)});
    }
    return small;
}

} // namespace

void check_save_options(const SaveOptions& options) {
    guarded([&] { engine::check_options(overridden({}, options)); });
}

void check_image_path(const std::filesystem::path& path, const SaveOptions& options) {
    guarded([&] { engine::check_output(path, overridden({}, options)); });
}

Image Image::load(const std::filesystem::path& path) {
    ImageState state{.image = guarded([&] { return std::make_shared<const engine::Image>(engine::read_image(path)); }),
                     .name = path.string()};
    state.output.color_space = state.image->file_space;
    if (const auto found = state.image->attributes.find(engine::samples_attribute);
        found != state.image->attributes.end()) {
        if (const int* samples = std::get_if<int>(&found->second)) state.samples_per_pixel = *samples;
    }
    return Access::make<Image>(std::move(state));
}

Window Image::window() const { return Access::state(*this).image->window; }

int Image::samples_per_pixel() const { return Access::state(*this).samples_per_pixel; }

std::vector<std::string> Image::channel_names() const {
    std::vector<std::string> names;
    for (const engine::Channel& each : Access::state(*this).image->channels) {
        if (!engine::is_compositing_channel(each.name)) names.push_back(each.name);
    }
    return names;
}

std::span<const float> Image::channel(std::string_view name) const {
    const engine::Channel* found = Access::state(*this).image->find(name);
    if (!found || engine::is_compositing_channel(name)) refuse("the image has no channel \"{}\"", name);
    return found->values;
}

std::map<std::string, std::string> Image::metadata() const {
    std::map<std::string, std::string> texts;
    for (const auto& [name, attribute] : Access::state(*this).image->attributes) {
        if (const auto* text = std::get_if<std::string>(&attribute)) texts.emplace(name, *text);
    }
    return texts;
}

Image Image::thumbnail(int longest_side) const {
    if (longest_side < 1) refuse("a thumbnail's side is {}; it must be above 0", longest_side);
    const ImageState& state = Access::state(*this);
    return make_image(shrunk(*state.image, longest_side), state.samples_per_pixel, state.output);
}

void Image::save(const std::filesystem::path& path, const SaveOptions& options) const {
    const ImageState& state = Access::state(*this);
    guarded([&] { engine::write_image(path, *state.image, overridden(state.output, options)); });
}

Image denoised(const Image& image, const DenoiseOptions& options) {
    checked_enum<int>("denoiser", options.denoiser, Denoiser::oidn);
    const ImageState& state = Access::state(image);
    return guarded([&] {
        engine::Image result = *state.image;
        engine::find_denoise_input(result, state.name);
        const engine::RendererOptions renderer = to_engine(options.renderer);
        if (options.denoiser == Denoiser::oidn) {
            engine::denoise_with_oidn(result, renderer.devices, renderer.log);
        } else {
            engine::Renderer{renderer}.denoise(result, options.debug);
        }
        return make_image(std::move(result), state.samples_per_pixel, state.output);
    });
}

} // namespace angara
