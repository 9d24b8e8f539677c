#pragma once

#include "import/fbx/document.h"
#include "import/interchange/curve.h"

namespace angara::engine::fbx {

/// How many units of the file's times make a second.
double ticks_per_second(const RecordFile& file);

/// Reads an `AnimationCurve`. Nothing for one without keys, and an input error for one that is broken.
std::optional<interchange::Curve> read_curve(const Document& document, const Record& record);

} // namespace angara::engine::fbx
