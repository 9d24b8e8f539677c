#pragma once

#include <string>

#include "render/renderer.h"
#include "session/shot.h"

namespace angara::engine {

/// Moves the camera and edits a material of a live render, each while it is refining, and reports as text
/// how long the new pictures took.
std::string measure_latency(const RendererOptions& options, Shot shot);

} // namespace angara::engine
