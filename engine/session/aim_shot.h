#pragma once

#include "session/shot.h"

namespace angara::engine {

/// Aims the camera, turns a studio with it, and lays the ground.
void aim_shot(Shot& shot, const Overrides& overrides, const Log& log);

} // namespace angara::engine
