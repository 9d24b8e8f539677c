#pragma once

#include <string>

#include "angara/renderer.h"

namespace angara::cli {

/// Builds large scenes, and reports as a table how long the host takes for one edit and the `Session::update` after it.
std::string measure_edits(const RendererOptions& options);

} // namespace angara::cli
