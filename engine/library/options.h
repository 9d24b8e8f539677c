// The public options as the engine takes them. Each function throws an input error for an impossible value.
#pragma once

#include "angara/renderer.h"
#include "angara/staging.h"
#include "image/output.h"
#include "library/access.h"
#include "render/renderer.h"

namespace angara::detail {

engine::RendererOptions to_engine(const RendererOptions& options);

const Framing& checked(const Framing& framing);
const Staging& checked(const Staging& staging);

/// With what `look` sets.
engine::OutputOptions overridden(engine::OutputOptions output, const SaveOptions& look);

} // namespace angara::detail
