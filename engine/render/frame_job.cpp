#include "render/frame_job.h"

#include <cmath>

#include "controller/compiled_scene.h"

namespace angara::engine {

FrameJob::FrameJob(std::shared_ptr<const CompiledScene> compiled, const RenderSettings& chosen,
                   const std::vector<std::uint64_t>& strengths)
    : scene(std::move(compiled)), settings(chosen), aovs(*scene, chosen), planes(strengths, !aovs.planes.empty()),
      film(chosen.width, chosen.height, chosen.crop.value_or(Window{0, 0, chosen.width, chosen.height}), aovs.sums) {
    result.workers.resize(strengths.size());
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
    check_positive("the noise threshold", settings.noise_threshold.value_or(1));
    check_positive("the clamp", settings.clamp.value_or(1));
    check_positive("the clamp of indirect light", settings.clamp_indirect.value_or(1));
    check_positive("the glossy filter", settings.filter_glossy.value_or(1));
    check_positive("the distance of ambient occlusion", settings.ao_distance);
    if (std::isnan(settings.depth_miss)) fail(ErrorKind::input, "the depth of a miss is not a number");
    for (const std::string& name : settings.aovs) check_aov_name(name);
}

} // namespace angara::engine
