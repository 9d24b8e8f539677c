#pragma once

#include "shared/denoise.h"

namespace angara::engine {

gpu::DenoiseTuning default_denoise_tuning();

} // namespace angara::engine
