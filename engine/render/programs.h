#pragma once

#include <string>
#include <vector>

#include "device/program_source.h"

namespace angara::engine {

struct CompiledScene;

/// A kernel, and the program that holds it.
struct Stage {
    ProgramSource program;
    std::string kernel;
    /// One work-item runs it, not one for each path.
    bool single = false;
};

/// The kernel that readies the pool for a frame.
Stage reset_stage();

/// The kernels that take every path one step further, in order.
std::vector<Stage> step_stages(const CompiledScene& scene);

/// Those of `scene`, each once.
std::vector<ProgramSource> scene_programs(const CompiledScene& scene);

/// Every program that does not depend on a scene's graphs.
std::vector<ProgramSource> fixed_programs();

} // namespace angara::engine
