#include "import/dae/cameras.h"

#include <cmath>

#include "import/interchange/model_builder.h"

namespace angara::engine::dae {

Varying<Camera> read_camera(const Document& document, Animations& animations, const Element& camera, double metres) {
    const Element optics = camera.child("optics").child("technique_common"), parallel = optics.child("orthographic");
    const Element view = parallel ? parallel : optics.child("perspective");
    // It gives one side, or both, or one with the aspect ratio.
    const auto across = animations.numbers(view.child(parallel ? "xmag" : "xfov"));
    const auto upwards = animations.numbers(view.child(parallel ? "ymag" : "yfov"));
    const double stated_aspect = document.real(view.child("aspect_ratio"), 0);
    // Assimp read no other camera as this does, for pictures of every shape.
    if (attribute_of(camera, "name").empty() || parallel || view.child("xfov") || !(stated_aspect > 0))
        interchange::note_lens_correction(document.source());

    Varying<Camera> varying{[=](const Moment& moment) {
        // A magnification is half the extent, and an angle is the whole.
        const auto half_extent = [&](const std::vector<double>& given) {
            return given.empty() ? 0 : (parallel ? given[0] : std::tan(glm::radians(given[0]) / 2));
        };
        const double x = half_extent(across.at(moment)), y = half_extent(upwards.at(moment));
        const double aspect = x > 0 && y > 0 ? x / y : stated_aspect;
        const SensorFit side = y > 0 ? SensorFit::vertical : SensorFit::horizontal;
        return parallel ? interchange::orthographic_camera(2 * (y > 0 ? y : x) * metres, side, aspect)
                        : interchange::perspective_camera(y > 0 ? y : x, side, aspect);
    }};
    interchange::merge(varying.drivers, across.drivers);
    interchange::merge(varying.drivers, upwards.drivers);
    return varying;
}

} // namespace angara::engine::dae
