#pragma once

#include "base/log.h"
#include "film/aovs.h"

namespace angara::engine {

/// Gives the image the camera's matrices, and the names behind the IDs and mattes that it holds. Warns of IDs that
/// collided.
void describe_scene(Image& image, const CompiledScene& scene, const AovPlan& plan, const Log& log);

} // namespace angara::engine
