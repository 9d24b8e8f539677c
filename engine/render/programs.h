#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "angara/settings.h"
#include "device/program_source.h"

namespace angara::engine {

struct AovPlan;
struct CompiledScene;

/// A kernel, and the program that holds it.
struct Stage {
    ProgramSource program;
    std::string kernel;
    /// It has one work-item for this many paths of the pool, rounded up. With 1, it does nothing beyond the paths in
    /// flight.
    std::uint32_t paths_per_item = 1;
};

/// A kernel that fills planes.
struct PlaneStage {
    Stage stage;
    /// It runs for each camera sample up to this many; once after them where that is 0.
    std::uint32_t rays = 0;
    /// It is one of the step's stages, and keeps the arguments that it has there.
    bool is_borrowed = false;
    /// Guides may have more rays than the picture has samples.
    bool is_guide = false;
};

/// The kernels that ready the pool for a frame whose `step_stages` are these.
std::vector<Stage> reset_stages(std::span<const Stage> step);

/// While training, it takes the place of a step's last stage.
Stage learn_stage();

/// How much the kernels that shade can do. Each level holds those before it.
enum class ShadingLevel { plain, middle, full };

/// As `gpu::Frame::bounce_limits`. A limit that `max_bounces` makes needless is left out.
std::uint32_t bounce_limits(const RenderSettings& settings);

ShadingLevel shading_level(const CompiledScene& scene, const RenderSettings& settings, const AovPlan& aovs);

/// The source of the program that runs the scene's graphs.
std::string graph_program_text(const CompiledScene& scene);

/// The kernels that take every path one step further, in order.
std::vector<Stage> step_stages(const CompiledScene& scene, const RenderSettings& settings, const AovPlan& aovs);

/// In order; none where the frame has no planes.
std::vector<PlaneStage> plane_stages(const CompiledScene& scene, const AovPlan& aovs);

/// Those of a frame's steps and, `with_planes`, of its planes, each once.
std::vector<ProgramSource> frame_programs(const CompiledScene& scene, const RenderSettings& settings,
                                          const AovPlan& aovs, bool with_planes);

/// Every program, but for the variants with graphs, curves, motion blur or volumes.
std::vector<ProgramSource> fixed_programs();

} // namespace angara::engine
