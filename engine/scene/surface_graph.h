#pragma once

#include <memory>
#include <string_view>

#include "scene/material.h"

namespace angara::engine {

/// The most surfaces that a graph may mix. One that is used twice counts twice.
inline constexpr int max_mixed_surfaces = 64;

/// Gives a material a graph whose output is a surface, and the inputs, tint and alpha mode that follow from it. Null
/// takes all of those away. Throws an input error that starts with `where` for a graph that is not valid.
void set_surface(Material& material, std::shared_ptr<const InputMap> graph, std::string_view where);

/// What follows from a surface depends on the interior too.
void set_interior(Material& material, const std::optional<Medium>& medium);

} // namespace angara::engine
