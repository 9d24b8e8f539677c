#include "viewer/panels/editors.h"

namespace angara::viewer {
namespace {

void frame_rows(Form& form, RenderSettings& settings) {
    glm::ivec2 size{settings.width, settings.height};
    if (form.integers("Size", &size.x, 2, 1, RenderSettings::max_size)) {
        settings.width = size.x;
        settings.height = size.y;
        settings.crop.reset();
    }
    form.choice("Pixel filter", settings.filter, {"Box", "Gaussian", "Blackman-Harris"});
    form.toggle("Transparent sky", settings.transparent);
}

void sampling_rows(Form& form, RenderSettings& settings) {
    form.integers("Samples", &settings.samples, 1, 1, RenderSettings::max_samples);
    form.integers("Bounces", &settings.max_bounces, 1, 0, RenderSettings::max_bounce_limit);
    form.presence("Adaptive", settings.noise_threshold, 0.02f);
    if (settings.noise_threshold) form.number("Noise threshold", *settings.noise_threshold, {0.001f, 0.2f}, "%.3f");
    form.presence("Clamp", settings.clamp, 10);
    if (settings.clamp) form.number("Brightest sample", *settings.clamp, above_zero);
}

} // namespace

void edit_settings(Document& document) {
    if (section("Frame")) edit_part(document, document.shot().settings, 0, frame_rows);
    if (section("Sampling")) edit_part(document, document.shot().settings, 0, sampling_rows);
}

} // namespace angara::viewer
