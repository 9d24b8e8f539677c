#include "dataset/dataset.h"

#include <tuple>

#include <fmt/ranges.h>

#include "controller/scene_controller.h"
#include "dataset/choices.h"
#include "image/composite.h"
#include "image/ocio.h"
#include "render/renderer.h"
#include "session/corrections.h"

namespace angara::engine {
namespace {

auto listed(const Interval& range) { return std::tuple{range.low, range.high}; }

/// Stored data sets hold a digest of these bits. Poses and the contact sheet have none: they change no view's files.
int product_bits(const std::set<DatasetProduct>& products, bool has_layers) {
    constexpr int layers_place = 6;
    int bits = has_layers ? 1 << layers_place : 0;
    for (const DatasetProduct product : products) {
        if (product == DatasetProduct::poses || product == DatasetProduct::sheet) continue;
        const int place = static_cast<int>(product);
        bits |= 1 << (place < layers_place ? place : place + 1);
    }
    return bits;
}

} // namespace

Dataset::Dataset(DatasetOptions options, RenderSettings settings, OutputOptions output)
    : options_(std::move(options)), settings_(std::move(settings)), output_(std::move(output)) {
    // A scene file's crop belongs to its own camera.
    settings_.crop.reset();
    validate(settings_);
    // A background colour adds the AOV "shadow" for its own use.
    has_layers_ = settings_.denoise_debug || settings_.aovs.size() > (output_.background ? 1U : 0U);

    using enum DatasetProduct;
    options_.products.insert(color);
    if (has(poses) || has(amodal) || has(sheet)) options_.products.insert(coco);
    if (has(yolo_seg)) options_.products.erase(yolo);
}

bool Dataset::needs_regions() const {
    using enum DatasetProduct;
    return has(coco) || has(bop) || has(yolo) || has(yolo_seg);
}

bool Dataset::needs_models() const {
    return has(DatasetProduct::poses) || has(DatasetProduct::bop) || has(DatasetProduct::sheet);
}

RenderSettings Dataset::settings(const StagedView& staged) const {
    using enum DatasetProduct;
    RenderSettings settings = settings_;
    settings.width = staged.camera.intrinsics.width;
    settings.height = staged.camera.intrinsics.height;
    settings.seed = static_cast<std::uint32_t>(chance(staged.view).bits("noise"));
    settings.depth_miss = 0;
    if (has(depth) || has(depth_mm) || has(normals) || has(bop)) settings.aovs.emplace_back("depth");
    if (has(normals)) settings.aovs.emplace_back("normal");
    if (needs_instances()) settings.aovs.emplace_back("object-id");
    return settings;
}

std::string Dataset::choices(const std::vector<std::string>& maps) const {
    const LightVariation& light = options_.variation;
    std::string text = fmt::format(
        "{}", std::tuple{maps, listed(in_radians(light.sky_rotation)), listed(light.sky_strength),
                         listed(light.lamp_strength), light.sky_tint, light.lamp_tint, options_.variant.value_or(""),
                         product_bits(options_.products, has_layers_), options_.extension,
                         options_.normals_in_camera_space, static_cast<int>(options_.instances)});
    // Later options are listed only where they are set, which leaves the digests of stored data sets as they are.
    if (options_.normalize) text += " normalize";
    for (const std::string& name : options_.categories) text += " category=" + digest(name).hex();
    // What counts is the transform, and not where its config lies or what that calls it.
    OutputOptions output = output_;
    if (uses_ocio(output)) {
        output.ocio = digest(check_ocio(output)).hex();
        output.display = output.view = output.look = "";
    }
    return describe_choices(settings_, output, text);
}

PictureRevision Dataset::revision_for(const Scene& scene, bool relit, const std::set<std::string>& contents) const {
    const std::shared_ptr<const CompiledScene> compiled = SceneController{}.compile(scene);
    // No earlier revision could make glass see-through in alpha, so this can only be a background.
    const bool has_background = shows_through_glass(output_format("view" + options_.extension), output_);
    return revision_of({scene, *compiled, settings_, relit, has_background, contents});
}

} // namespace angara::engine
