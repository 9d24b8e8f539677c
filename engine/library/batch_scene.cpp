#include "library/batch_scene.h"

#include <algorithm>

#include "controller/scene_controller.h"
#include "library/bitmap_files.h"
#include "library/scene_state.h"
#include "library/staging.h"
#include "session/corrections.h"
#include "session/output_checks.h"

namespace angara::engine {

BatchScene::BatchScene(const SceneAndSettings& loaded, const std::filesystem::path& name, const BatchPlan& plan,
                       SceneController& controller, const Log& log)
    : plan_(plan), controller_(controller), name_(name.stem().string()),
      sequence_(detail::sequence_of(loaded.scene, loaded.settings, log, plan.sequence, plan.look)),
      origin_(detail::Access::state(loaded.scene).origin), inputs_(detail::input_files(loaded.scene)),
      fingerprint_(sequence_.contents(), origin_.import, origin_.overrides, plan.sequence) {
    std::vector<std::string> variants;
    for (const auto& variant : sequence_.variants()) variants.push_back(variant.value_or(""));
    check_variants(plan, variants);
    for (std::size_t variant = 0; variant < variants.size(); ++variant) views_.push_back(views_of(variant));
}

std::vector<View> BatchScene::views_of(std::size_t variant) const {
    const auto is_exr = [](const std::filesystem::path& file) { return output_format(file) == ImageFormat::exr; };
    if (std::ranges::all_of(plan_.outputs, is_exr)) return {};
    const AovPlan plain{FilmTraits{}, sequence_.settings(0)};
    if (!plain.wants(gpu::AOV_light_groups)) return plain.views;
    const FrameTask first = compile(frame(variant * sequence_.frames().count()));
    return AovPlan{*first.scene, first.settings}.views;
}

BatchFrame BatchScene::frame(std::size_t index) const {
    const FrameRange& range = sequence_.frames();
    const std::size_t place = index % range.count();
    return {index / range.count(), place, range.first + static_cast<int>(place) * range.step};
}

FrameFiles BatchScene::files(const BatchFrame& frame) const {
    return {plan_,
            {name_, sequence_.variants()[frame.variant].value_or("default"),
             plan_.sequence.has_frames() ? std::optional{frame.number} : std::nullopt},
            views_[frame.variant]};
}

void BatchScene::claim_files(FileClaims& claims) const {
    for (const std::filesystem::path& input : inputs_) claims.add_input(input);
    for (std::size_t index = 0; index < size(); ++index)
        claim_frame_files(claims, plan_, files(frame(index)), frame(index).place == 0);
}

Scene BatchScene::scene_of(const BatchFrame& frame) const {
    return sequence_.scene(frame.number, sequence_.variants()[frame.variant]);
}

FrameTask BatchScene::compile(const BatchFrame& frame) const {
    const RenderSettings settings = sequence_.settings(frame.number);
    return {controller_.compile(scene_of(frame), settings), settings};
}

FilmRecord BatchScene::record(const FrameTask& task, const BatchFrame& frame) const {
    SceneDigests digests = fingerprint_.of_frame(*task.scene, frame.number, sequence_.variants()[frame.variant]);
    if (!origin_.is_as_loaded) digests = {digests.compiled, digests.compiled};
    FilmRecord made = record_of(*task.scene, std::move(digests), task.settings);
    made.output = sequence_.output();
    return made;
}

PictureRevision BatchScene::revision(const FrameTask& task, const BatchFrame& frame) const {
    return revision_of({scene_of(frame), *task.scene, task.settings, sequence_.relit(), false, sequence_.contents(),
                        sequence_.plays()});
}

std::string BatchScene::description() const {
    const std::string scene =
        origin_.is_as_loaded ? fingerprint_.of_files() : compiled_digest(*compile(frame(0)).scene);
    return fmt::format("{} frames of {} with {}", size(), scene, settings_text(sequence_.settings(frame(0).number)));
}

} // namespace angara::engine
