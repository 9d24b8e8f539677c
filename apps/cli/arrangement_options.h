#pragma once

#include "angara/arrangement.h"
#include "common/parser.h"

namespace angara::cli {

/// Adds the options that only arrangements have, each of which needs `arrange`. The command itself fills in `models`,
/// `load`, `seed`, `width`, `height`, `fov`, `intrinsics`, `elevation`, `azimuth`, `distance` and `skies`.
void add_arrangement_options(const Command& command, const Option& arrange, ArrangementOptions& set);

} // namespace angara::cli
