// The flags of `RenderSettings`. What they set must live as long as the parser.
#pragma once

#include "common/parser.h"
#include "session/shot.h"

namespace angara::cli {

void add_aov_options(const Group& group, engine::Overrides& set);
void add_frame_options(const Group& group, engine::Overrides& set);
void add_denoiser_options(const Group& group, engine::Overrides& set);
void add_sampling_options(const Group& group, engine::Overrides& set);
/// `--denoise`, and the denoiser's options.
void add_denoising_options(const Group& group, engine::Overrides& set);

} // namespace angara::cli
