#pragma once

#include <string>
#include <string_view>

#include "angara/settings.h"
#include "image/output.h"

namespace angara::engine {

/// The part of a view's fingerprint that is not the scene or the camera. `options` describes the data set's own
/// options. The size and the seed are left out, since they belong to each view.
std::string describe_choices(const RenderSettings& settings, const OutputOptions& output, std::string_view options);

} // namespace angara::engine
