// The part of the OpenImageIO module that runs OpenColorIO. A module that was built without that library lacks it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/math.h"

namespace angara::engine {

/// As in `OutputOptions`.
struct OcioView {
    std::string config, display, view, look;
};

/// Failures are thrown as `std::runtime_error`, with a message for the user.
struct OcioModule {
    /// Returns a text that is the same for equal transforms.
    std::string (*check)(const OcioView& view);
    /// The bytes are colours in linear Rec. 709, as three floats each.
    std::vector<vec3> (*apply)(const OcioView& view, std::string_view bytes);
};

/// The module's `OcioModule`. The number changes with that struct.
inline constexpr const char* ocio_module_symbol = "angara_ocio_module_1";

} // namespace angara::engine
