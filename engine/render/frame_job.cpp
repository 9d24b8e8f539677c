#include "render/frame_job.h"

#include <cmath>

#include "controller/compiled_scene.h"

namespace angara::engine {

FrameJob::FrameJob(std::shared_ptr<const CompiledScene> compiled, const RenderSettings& chosen, std::size_t workers,
                   const std::vector<double>& speeds)
    : scene(std::move(compiled)), settings(chosen),
      film(chosen.width, chosen.height, chosen.crop.value_or(Window{0, 0, chosen.width, chosen.height}),
           film_scale(scene->brightest)),
      scheduler({film.pixel_count(), 0, static_cast<std::uint32_t>(chosen.samples), chosen.time_limit}, workers,
                speeds) {
    result.workers.resize(workers);
}

void validate(const RenderSettings& settings) {
    const auto check = [](std::string_view what, int value, int low, int high) {
        if (value < low || value > high)
            fail(ErrorKind::input, "{} is {}; it must be from {} to {}", what, value, low, high);
    };
    check("the width", settings.width, 1, RenderSettings::max_size);
    check("the height", settings.height, 1, RenderSettings::max_size);
    check("the number of samples", settings.samples, 1, RenderSettings::max_samples);
    check("the number of bounces", settings.max_bounces, 0, RenderSettings::max_bounce_limit);
    if (const auto& crop = settings.crop) {
        check("the crop's left edge", crop->x, 0, settings.width - 1);
        check("the crop's top edge", crop->y, 0, settings.height - 1);
        check("the crop's width", crop->width, 1, settings.width - crop->x);
        check("the crop's height", crop->height, 1, settings.height - crop->y);
    }
    const auto check_positive = [](std::string_view what, double value) {
        if (!(value > 0 && std::isfinite(value))) fail(ErrorKind::input, "{} is {}; it must be above 0", what, value);
    };
    check_positive("the time limit", settings.time_limit.value_or(1));
    check_positive("the clamp", settings.clamp.value_or(1));
}

} // namespace angara::engine
