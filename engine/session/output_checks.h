// What can be known to go wrong with a batch's files before the work. The checks throw an input or an output error.
#pragma once

#include "base/file_claims.h"
#include "session/output_files.h"

namespace angara::engine {

/// Before any scene is read: all that the options alone tell.
void check_outputs(const BatchPlan& plan);

/// That no two variants would get the same file.
void check_variants(const BatchPlan& plan, const std::vector<std::string>& variants);

/// The inputs that the options name, and the outputs that belong to no frame.
FileClaims claim_shared_files(const BatchPlan& plan);

/// Adds a frame's files to the claims, and checks that they can be written unless they will be kept. Its videos count
/// only for the first of their frames.
void claim_frame_files(FileClaims& claims, const BatchPlan& plan, const FrameFiles& files, bool is_first_frame);

/// Whether a file exists that has the form of some output's name, whatever the scenes hold.
bool may_replace_files(const BatchPlan& plan);

/// Makes the folders that a pattern names, and tries each file.
void prepare_files(const BatchPlan& plan, const FrameFiles& files);

} // namespace angara::engine
