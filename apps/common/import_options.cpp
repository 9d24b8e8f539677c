#include <algorithm>
#include <limits>

#include "common/options.h"
#include "common/text.h"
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

void add_variant_option(const Group& group, LoadOptions& import) {
    group.value("--variant", "SET=NAME", "Select a variant of a USD stage; may repeat", [&](Text text) {
        if (!select_variant(text, import)) refuse("expected SET=NAME, such as color=red");
    });
}

bool select_variant(Text text, LoadOptions& import) {
    const std::size_t sign = text.find('=');
    if (sign == Text::npos) return false;
    import.variants[std::string{text.substr(0, sign)}] = text.substr(sign + 1);
    return true;
}

void settle_variant(const std::vector<std::filesystem::path>& files, LoadOptions& import,
                    std::optional<std::string>& materials) {
    const auto has_no_sets = [](const std::filesystem::path& file) {
        const std::string extension = lower_case(file.extension().string());
        return extension == ".glb" || extension == ".gltf" || extension == ".angara";
    };
    if (materials || import.variants.size() != 1 || !std::ranges::all_of(files, has_no_sets)) return;
    const auto choice = import.variants.extract(import.variants.begin());
    materials = choice.key() + "=" + choice.mapped();
}

} // namespace angara::cli
