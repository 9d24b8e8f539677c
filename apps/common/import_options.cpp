#include "common/options.h"
#include "common/values.h"

namespace angara::cli {

void add_import_options(const Group& group, engine::ImportOptions& import) {
    using engine::LightUnits;
    group.value("--light-units", "NAME", "uniform, or blender for lamps from its exporter", [&](Text text) {
        import.light_units = parse_choice<LightUnits>(text, {{"uniform", LightUnits::uniform},
                                                             { "blender",
                                                               LightUnits::blender }});
    });
    group.flag("--strict", "Make a warning about the input an error", [&] { import.strict = true; });
}

} // namespace angara::cli
