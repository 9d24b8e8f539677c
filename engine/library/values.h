// Lamps, cameras and skies. Each `to_engine` throws an input error for an impossible value.
#pragma once

#include "angara/camera.h"
#include "angara/light.h"
#include "library/access.h"

namespace angara::detail {

engine::Light to_engine(const Light& light, const std::string& name);
engine::Camera to_engine(const Camera& camera, const std::string& name);
engine::Sky to_engine(const Sky& sky);

/// Converted back, these give the same bits.
Light to_public(const engine::Light& light);
Camera to_public(const engine::Camera& camera);
Sky to_public(const engine::Sky& sky);

} // namespace angara::detail
