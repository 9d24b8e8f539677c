#pragma once

#include "session/shot.h"

namespace angara::engine {

/// What `load_shot` adds to `load_unaimed_shot`: aims the camera, turns a studio with it, and lays the ground.
void aim_shot(Shot& shot, const Overrides& overrides, const Log& log);

} // namespace angara::engine
