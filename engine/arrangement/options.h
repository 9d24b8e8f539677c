#pragma once

#include "angara/arrangement.h"

namespace angara::engine::arrangement {

/// Throws an input error that names the option. It reads no file.
void check_options(const ArrangementOptions& options);

/// The values that change arrangements, without the models, files and scenes. Data sets store a digest of this text.
std::string options_text(const ArrangementOptions& options);

} // namespace angara::engine::arrangement
