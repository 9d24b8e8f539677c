#include "render/frame_job.h"

#include "controller/compiled_scene.h"

namespace angara::engine {

FrameJob::FrameJob(std::shared_ptr<const CompiledScene> compiled, const RenderSettings& chosen,
                   const std::vector<std::uint64_t>& strengths)
    : scene(std::move(compiled)), settings(chosen), aovs(*scene, chosen), planes(strengths, !aovs.planes.empty()),
      learner(Schedule{chosen}, chosen.seed),
      film(chosen.width, chosen.height, chosen.crop.value_or(Window{0, 0, chosen.width, chosen.height}), aovs.sums) {
    result.workers.resize(strengths.size());
}

} // namespace angara::engine
