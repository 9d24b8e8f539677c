// The public options as the engine takes them. Each function throws an input error for an impossible value.
#pragma once

#include "angara/renderer.h"
#include "angara/staging.h"
#include "library/access.h"
#include "render/renderer.h"
#include "session/shot.h"

namespace angara::detail {

engine::RendererOptions to_engine(const RendererOptions& options);
engine::Aim to_engine(const Framing& framing);
/// All but the settings and the look.
engine::Overrides to_engine(const Staging& staging, const LoadOptions& load);

/// Replaces the look of `overrides`.
engine::Overrides with_look(engine::Overrides overrides, const SaveOptions& look);

} // namespace angara::detail
