// Views of an OpenColorIO config. The library runs in the reader (base/isolated.h), as part of the OpenImageIO module.
#pragma once

#include <span>
#include <string>

#include "image/output.h"

namespace angara::engine {

inline bool uses_ocio(const OutputOptions& options) { return !options.ocio.empty(); }

/// Loads the options' view, and returns a text that is the same for equal transforms, wherever the config lies. Throws
/// an input error that says what the config or the installation lacks.
std::string check_ocio(const OutputOptions& options);

/// From linear Rec. 709 to the display's values in [0, 1], in place. Negative values and NaNs count as 0.
void apply_ocio(const OutputOptions& options, std::span<vec3> colors);

} // namespace angara::engine
