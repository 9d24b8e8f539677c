#include <limits>

#include "common/options.h"
#include "common/values.h"

namespace angara::cli {

void add_import_options(const Group& group, LoadOptions& import) {
    group.value("--light-units", "uniform|blender", "The second suits lamps from Blender's exporter", [&](Text text) {
        import.light_units = parse_choice<LightUnits>(text, {{"uniform", LightUnits::uniform},
                                                             { "blender",
                                                               LightUnits::blender }});
    });
    group.value("--up", "x|y|z", "A model's upward axis, where its file does not say", [&](Text text) {
        import.up = parse_choice<Axis>(lower_case(std::string{text}), {{"x", Axis::x},
                                                                       {"y", Axis::y},
                                                                       { "z",
                                                                         Axis::z }});
    });
    group.value("--scale", "METRES", "A model's unit, where its file does not say",
                [&](Text text) { import.scale = parse_positive(text); });
    group.value("--point-radius", "RADIUS", "Of the spheres that show a point cloud, in its file's units",
                [&](Text text) { import.point_radius = parse_positive(text); });
    group.value("--max-texture-size", "PIXELS", "Scale down textures with a longer side",
                [&](Text text) { import.max_texture_size = parse_integer(text, 1, std::numeric_limits<int>::max()); });
    group.value("--confine", "DIR", "Read no scene, model or image outside this folder",
                [&](Text text) { import.confine = parse_path(text); });
    group.flag("--strict", "Make a warning about the input an error", [&] { import.strict = true; });
}

} // namespace angara::cli
