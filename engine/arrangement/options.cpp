#include "arrangement/options.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/fields.h"

namespace angara::engine::arrangement {
namespace {

static_assert(member_count<ArrangementOptions>() == 35, "a new option needs a row here, or a line in options_text");

/// An option's numbers: none where it is not set, and two for the ends of a range.
struct Row {
    std::string_view name;
    std::vector<double> values;
    FieldRange range;
};

std::vector<Row> rows_of(const ArrangementOptions& o) {
    const auto ends = [](const auto& range) { return std::vector<double>{1.0 * range.low, 1.0 * range.high}; };
    const auto ends_if_set = [&](const std::optional<Interval>& range) {
        return range ? ends(*range) : std::vector<double>{};
    };
    constexpr FieldRange share{0, 1}, count{0, ArrangementOptions::max_count}, length{1e-6, 1e6}, angle{-3600, 3600};
    constexpr FieldRange pixels{1, RenderSettings::max_size}, coordinate{-1e9, 1e9};
    std::vector<Row> rows{
        {"object_count", ends(o.object_count), {1, count.high}},
        {"distractor_count", ends(o.distractor_count), count},
        {"shape_count", ends(o.shape_count), count},
        {"pool", {1.0 * o.pool}, FieldRange::at_least(0)},
        {"model_size", ends_if_set(o.model_size), length},
        {"object_scale", ends(o.object_scale), {1e-3, 1e3}},
        {"upright", {o.upright}, share},
        {"density", ends(o.density), {1e-4, 1}},
        {"surroundings", {1.0 * static_cast<int>(o.surroundings)}, {0, static_cast<int>(Surroundings::none)}},
        {"random_materials", {o.random_materials}, share},
        {"roughness_jitter", {o.roughness_jitter}, share},
        {"lamp_count", ends(o.lamp_count), count},
        {"brightness", ends(o.brightness), {1e-6, 1e6}},
        {"width", {1.0 * o.width}, pixels},
        {"height", {1.0 * o.height}, pixels},
        {"fov", ends(o.fov), {0.01, 179}},
        {"elevation", ends(o.elevation), {-90, 90}},
        {"azimuth", ends(o.azimuth), angle},
        {"roll", ends(o.roll), angle},
        {"distance", ends_if_set(o.distance), length},
        {"views_per_layout", {1.0 * o.views_per_layout}, FieldRange::at_least(1)},
    };
    if (const std::optional<Box>& box = o.region) {
        rows.push_back({"region's x", {box->low.x, box->high.x}, coordinate});
        rows.push_back({"region's y", {box->low.y, box->high.y}, coordinate});
        rows.push_back({"region's z", {box->low.z, box->high.z}, coordinate});
    }
    for (std::size_t i = 0; o.intrinsics && i < o.intrinsics->size(); ++i) {
        constexpr std::array names{"intrinsics' fx", "intrinsics' fy", "intrinsics' cx", "intrinsics' cy"};
        rows.push_back({names.at(i), {o.intrinsics->at(i)}, {i < 2 ? 1e-3 : -1e7, 1e7}});
    }
    for (const auto* sources : {&o.models, &o.distractors}) {
        for (const ModelSource& source : *sources) {
            if (source.size) rows.push_back({"a model's size", {*source.size}, length});
        }
    }
    return rows;
}

void refuse_if(bool is_wrong, std::string_view message) {
    if (is_wrong) fail(ErrorKind::input, "{}", message);
}

} // namespace

void check_options(const ArrangementOptions& options) {
    for (const auto& [name, values, range] : rows_of(options)) {
        for (const double value : values) {
            if (!range.contains(value))
                fail(ErrorKind::input, "{} is {}; it must be {}", name, value, range_text(range));
        }
        if (!std::ranges::is_sorted(values))
            fail(ErrorKind::input, "{} runs from {} down to {}; give the lower end first", name, values[0], values[1]);
    }
    refuse_if(options.models.empty(), "an arrangement needs at least one model");
    for (const auto* sources : {&options.models, &options.distractors}) {
        for (const ModelSource& source : *sources)
            refuse_if(source.path.empty() != source.scene.has_value(), "a model needs either a path or a scene");
    }
    if (const std::optional<Box>& box = options.region) {
        refuse_if(box->low.x == box->high.x || box->low.z == box->high.z ||
                      (options.floating && box->low.y == box->high.y),
                  "the region is flat, so nothing fits in it");
    }
    const bool has_backdrop = !options.backdrop.empty() || options.backdrop_scene;
    refuse_if(!options.backdrop.empty() && options.backdrop_scene, "give either backdrop or backdrop_scene");
    refuse_if(!options.surface.empty() && !has_backdrop, "surface names an object of a backdrop, and there is none");
    refuse_if(options.model_size && options.keep_sizes, "give either model_size or keep_sizes");
    refuse_if(!options.floating && options.elevation.high <= 0 &&
                  (has_backdrop || options.surroundings != Surroundings::none),
              "a camera at that elevation would be under the ground; raise it, or let the objects float");
}

std::string options_text(const ArrangementOptions& options) {
    std::string text = fmt::format("seed={}\nkeep_sizes={}\nfloating={}\nsurface={}\n", options.seed,
                                   options.keep_sizes, options.floating, options.surface);
    for (const Row& row : rows_of(options)) {
        for (const double value : row.values)
            text += fmt::format("{}={}\n", row.name, std::bit_cast<std::uint64_t>(value));
    }
    const LoadOptions& load = options.load;
    if (load.up) text += fmt::format("up={}\n", static_cast<int>(*load.up));
    if (load.scale) text += fmt::format("scale={}\n", std::bit_cast<std::uint64_t>(*load.scale));
    if (load.point_radius) text += fmt::format("point_radius={}\n", std::bit_cast<std::uint64_t>(*load.point_radius));
    if (load.max_texture_size) text += fmt::format("max_texture_size={}\n", *load.max_texture_size);
    for (const auto& [set, name] : load.variants) text += fmt::format("variant {}={}\n", set, name);
    return text + fmt::format("light_units={}\n", static_cast<int>(load.light_units));
}

} // namespace angara::engine::arrangement
