// The field table of what makes files from a finished image. Checks and the guard of data sets follow from it.
#pragma once

#include "angara/fields.h"
#include "base/error.h"
#include "base/fields.h"
#include "image/output.h"

namespace angara::engine {

inline constexpr std::array output_fields{
    field<&OutputOptions::exposure>({.name = "exposure", .help = "In stops", .range = {-100, 100}}),
    field<&OutputOptions::tonemap>({.name = "tonemap", .help = "For PNG, JPEG and TIFF", .choices = tonemap_names}),
    field<&OutputOptions::background>({.name = "background", .help = "Laid under the picture", .range = {0, 1}}),
    field<&OutputOptions::half>({.name = "half", .help = "EXR's colours as half floats"}),
    field<&OutputOptions::compression>({.name = "compression", .help = "For EXR"}),
    field<&OutputOptions::quality>({.name = "quality", .help = "For JPEG", .noun = "JPEG quality", .range = {1, 100}}),
    field<&OutputOptions::backdrop>({.name = "backdrop", .help = "What JPEG lies on", .range = {0, 1}}),
    field<&OutputOptions::transparent_glass>({.name = "transparent_glass", .help = "Glass is see-through in alpha"}),
    field<&OutputOptions::shadow_strength>(
        {.name = "shadow_strength", .help = "Multiplies a caught shadow", .range = FieldRange::at_least(0)}),
    field<&OutputOptions::color_space>({.name = "color_space", .help = "For EXR", .choices = color_space_names}),
    field<&OutputOptions::bit_depth>({.name = "bit_depth", .help = "For PNG and TIFF", .range = {8, 16}}),
    field<&OutputOptions::ocio>({.name = "ocio", .help = "An OpenColorIO config"}),
    field<&OutputOptions::display>({.name = "display", .help = "One of the config's"}),
    field<&OutputOptions::view>({.name = "view", .help = "One of the display's"}),
    field<&OutputOptions::look>({.name = "look", .help = "One of the config's"}),
};
static_assert(member_count<OutputOptions>() == output_fields.size(), "an output option needs a row");

/// A range cannot say this.
inline void check_bit_depth(int bits) {
    if (bits != 8 && bits != 16) fail(ErrorKind::input, "the bit depth is {}; it must be 8 or 16", bits);
}

} // namespace angara::engine
