// Each case goes through all rows of a table, so a new field is tested as soon as it has a row.

#include <catch2/catch.hpp>

#include "angara/setting_overrides.h"
#include "base/fields.h"
#include "controller/scene_controller.h"
#include "dataset/choices.h"
#include "dataset/scene_dataset.h"
#include "film/checkpoint_file.h"
#include "image/output_fields.h"
#include "import/ies.h"
#include "import/scene_file/fields.h"
#include "render/renderer.h"
#include "scene/fields.h"
#include "scene/shapes.h"
#include "scene/validate.h"
#include "session/fingerprints.h"
#include "support/scene_builder.h"
#include "support/scratch.h"

namespace angara::engine {
namespace {

using Catch::Contains;

/// A valid value that differs from `value`.
FieldValue other_than(const FieldInfo& field, FieldValue value) {
    const auto other_number = [&](double number) {
        const double step = field.type.is_whole() ? 1 : field.unit == FieldUnit::degrees ? 7 : 0.25;
        return field.range.contains(number + step) ? number + step : number - step;
    };
    const bool is_unset = std::holds_alternative<std::monostate>(value);
    switch (field.type.kind) {
    case FieldKind::flag: return value != FieldValue{true};
    case FieldKind::integer:
    case FieldKind::number: return other_number(is_unset ? std::max(field.range.low, 1.0) : std::get<double>(value));
    case FieldKind::choice:
        return std::string{field.choices[value == FieldValue{std::string{field.choices[0]}} ? 1 : 0]};
    case FieldKind::name: return std::get<std::string>(value) + "other";
    case FieldKind::names: return std::vector<std::string>{"albedo"};
    default: break;
    }
    if (is_unset) return field.type.kind == FieldKind::window ? std::vector<double>{1, 2, 3, 4} : std::vector(3, 0.5);
    double& last = std::get<std::vector<double>>(value).back();
    last = other_number(last);
    return value;
}

template <typename Struct>
Struct changed(const Field<Struct>& field, Struct part) {
    const Struct before = part;
    field.set(part, other_than(field, field.get(part)));
    REQUIRE(!field.is_equal(part, before));
    return part;
}

/// Seen through a lens, with a lamp, and a material that uses all of its fields.
Scene small_scene() {
    Scene scene = test::scene_seen_from({0, 1, 3});
    scene.cameras[0].aperture_radius = 0.1f;
    Material material{.name = "wax", .alpha_mode = AlphaMode::mask, .interior = Medium{}};
    for (const Input input : {Input::opacity, Input::subsurface, Input::transmission, Input::emission})
        material.set(input, 0.6f);
    test::add_object(scene, "floor", make_plane(vec2{2}), material);
    const auto profile = detail::Access::make<angara::IesProfile>(
        parse_ies("TILT=NONE\n1 -1 1 2 1 1 2 0 0 0 1 1 10  0 180  0  30 20", "lamp.ies"));
    scene.lights.push_back({.radius = 0.1f, .angle = 5, .ies = profile});
    scene.nodes.push_back({.name = "lamp", .transform = test::moved({0, 2, 0}), .light = 0});
    return scene;
}

/// As another process would read it from its file.
Checkpoint stored(const CompiledScene& scene, const RenderSettings& settings, SceneDigests digests = {"same", "same"}) {
    FilmRecord record = record_of(scene, std::move(digests), settings);
    record.revision.number = 1;
    const Window window = settings.crop.value_or(Window{0, 0, settings.width, settings.height});
    const Film film{settings.width, settings.height, window, AovPlan{record.traits, record.settings}.sums};
    SampleGoals goals;
    goals.until = 2;
    return decode_checkpoint(encode_checkpoint(record, film, goals, false), "a.film");
}

void resume(Checkpoint now, Checkpoint earlier) {
    resume_film(now.film, now.record, std::move(earlier), "a.film", {0, 1}, {});
}

void merge(Checkpoint first, Checkpoint second) {
    CheckpointSum sum{{}};
    sum.add(std::move(first), "a.film");
    sum.add(std::move(second), "b.film");
}

RenderSettings small_frame() { return {.width = 8, .height = 8}; }

/// The digests of the files differ, as they do after any edit. The controller has seen the first scene.
void check_refused(const Scene& scene, const Scene& edited) {
    SceneController controller;
    const auto checkpoint_of = [&](const Scene& shown, const std::string& file) {
        const auto compiled = controller.compile(shown);
        return stored(*compiled, small_frame(), SceneFingerprint{{file}, {}, {}, {}}.of_frame(*compiled, 0, {}));
    };
    const Checkpoint first = checkpoint_of(scene, "first"), same = checkpoint_of(scene, "reformatted");
    const Checkpoint second = checkpoint_of(edited, "edited");
    CHECK_NOTHROW(merge(first, same));
    CHECK_THROWS_WITH(resume(first, second), Contains("another scene"));
    CHECK_THROWS_WITH(merge(first, second), Contains("another scene"));
}

template <typename Table, typename Struct>
void check_round_trip(const Table& table, const Struct& usual) {
    for (const Field<Struct>& field : table) {
        if (!field.in_scene_files) continue;
        INFO(field.name);
        const Struct edited = changed(field, usual);
        const auto document = nlohmann::json::parse(scene_file::describe_fields(table, edited).dump());
        Struct read = usual;
        scene_file::read_fields(table, Json{document}, read);
        CHECK(equal_fields(table, read, edited));
    }
}

/// `check` must refuse a number below each lower limit, and one that is not a number.
template <typename Table, typename Struct, typename Check>
void check_ranges(const Table& table, const Struct& usual, const Check& check) {
    for (const Field<Struct>& field : table) {
        std::vector<double> bad;
        if (field.range.has_low() && field.name != "seed") bad.push_back(field.range.low - 1);
        if (!field.type.is_whole()) bad.push_back(std::numeric_limits<double>::quiet_NaN());
        for (const double number : bad) {
            INFO(field.name << " = " << number);
            FieldValue value = other_than(field, field.get(usual));
            auto* numbers = std::get_if<std::vector<double>>(&value);
            if (numbers == nullptr && !std::holds_alternative<double>(value)) continue;
            (numbers != nullptr ? numbers->back() : std::get<double>(value)) = number;
            Struct part = usual;
            field.set(part, value);
            CHECK_THROWS_AS(check(part), Error);
        }
    }
}

TEST_CASE("a checkpoint is neither resumed nor merged with another value of a setting") {
    const auto scene = SceneController{}.compile(small_scene());
    const Checkpoint usual = stored(*scene, small_frame());
    for (const Field<RenderSettings>& field : setting_fields) {
        INFO(field.name);
        const RenderSettings settings = changed(field, small_frame());
        const Checkpoint other = stored(*scene, settings);
        // These leave each sample as it is. The list is not taken from the rows, so that a wrong row fails.
        if (field.name == "spp" || field.name == "time_limit" || field.name == "denoise_debug") {
            CHECK_NOTHROW(resume(usual, other));
            CHECK_NOTHROW(merge(usual, other));
            continue;
        }
        // A denoiser changes the film through the AOVs that it needs.
        const auto names_it = Contains(": --" + (field.name == "denoiser" ? "aov" : field.flag_name()) + " ");
        CHECK_THROWS_WITH(resume(usual, other), names_it);
        CHECK_THROWS_WITH(merge(usual, other), names_it);
        CHECK_NOTHROW(merge(other, other));
        if (field.effect == FieldEffect::samples) CHECK(field.is_equal(other.record.settings, settings));
    }
}

TEST_CASE("a checkpoint is neither resumed nor merged with another value in a light, a camera or a material") {
    for (std::size_t type = 0; type < light_type_names.size(); ++type) {
        Scene scene = small_scene();
        scene.lights[0].type = static_cast<LightType>(type);
        for (const Field<Light>& field : light_fields) {
            if (!field.changes_pixels() || !field.is_used_by(type)) continue;
            INFO(light_type_names[type] << ": " << field.name);
            Scene edited = scene;
            edited.lights[0] = changed(field, scene.lights[0]);
            check_refused(scene, edited);
        }
    }
    for (std::size_t projection = 0; projection < projection_names.size(); ++projection) {
        Scene scene = small_scene();
        scene.cameras[0].projection = static_cast<Projection>(projection);
        for (const Field<Camera>& field : camera_fields) {
            if (!field.changes_pixels() || !field.is_used_by(projection)) continue;
            INFO(projection_names[projection] << ": " << field.name);
            Scene before = scene;
            // The sensor counts with a focal length, and its height where that is what spans the picture.
            if (field.name.starts_with("sensor_")) {
                before.cameras[0].focal_length = 50;
                before.cameras[0].sensor_fit = SensorFit::vertical;
            }
            Scene edited = before;
            edited.cameras[0] = changed(field, before.cameras[0]);
            check_refused(before, edited);
        }
    }
    const Scene scene = small_scene();
    for (const Field<Material>& field : material_fields) {
        if (!field.changes_pixels()) continue;
        INFO(field.name);
        Scene edited = scene;
        edited.materials[0] = changed(field, scene.materials[0]);
        check_refused(scene, edited);
    }
}

TEST_CASE("a checkpoint is neither resumed nor merged with another value in the sky, the fog or a solid") {
    Scene scene = small_scene();
    scene.sky = Sky{.daylight = Daylight{}};
    scene.fog = Fog{};
    const auto check = [&](const auto& table, const auto& part_of) {
        for (const auto& field : table) {
            INFO(field.name);
            Scene edited = scene;
            part_of(edited) = changed(field, part_of(edited));
            check_refused(scene, edited);
        }
    };
    check(sky_fields, [](Scene& of) -> Sky& { return of.sky.value(); });
    check(daylight_fields, [](Scene& of) -> Daylight& { return of.sky.value().daylight.value(); });
    scene.sky = Sky{.atmosphere = Atmosphere{}};
    check(atmosphere_fields, [](Scene& of) -> Atmosphere& { return of.sky.value().atmosphere.value(); });
    scene.sky.reset();
    check(medium_fields, [](Scene& of) -> Medium& { return of.fog.value().medium; });
    check(medium_fields, [](Scene& of) -> Medium& { return of.materials[0].interior.value(); });
}

TEST_CASE("a data set's view has another fingerprint with another value of any field") {
    const test::Scratch scratch;
    const auto fingerprint = [&](const SettingOverrides& settings, const scene_file::Written& lamp = {{"type", "spot"}},
                                 const scene_file::Written& material = scene_file::Written::object()) {
        const scene_file::Written objects{{{"shape", {{"type", "box"}}}, {"material", material}}, {{"light", lamp}}};
        const scene_file::Written file{{"version", 1}, {"sky", {{"color", 1}}}, {"objects", objects}};
        const Overrides overrides{.settings = settings};
        Shot shot = load_unaimed_shot(scratch.write("a.json", file.dump()), {}, overrides);
        return SceneDataset{std::move(shot), {}, overrides, {.views = 1}}.fingerprint(0, 1);
    };
    const std::string usual = fingerprint({});
    CHECK(fingerprint({}) == usual);
    for (const Field<RenderSettings>& field : setting_fields) {
        INFO(field.name);
        const FieldValue value = other_than(field, field.default_value());
        // A view is never cropped.
        CHECK((fingerprint(SettingOverrides{}.set(field.name, value)) != usual) ==
              (field.changes_pixels() && field.name != "crop"));
        // Alone too, where the overrides would change a second setting with it.
        if (!field.changes_pixels() || field.name == "crop" || field.name == "size" || field.name == "seed") continue;
        CHECK(describe_choices(changed(field, {}), {}, "") != describe_choices({}, {}, ""));
    }
    for (const Field<Light>& field : light_fields) {
        if (!field.is_used_by(LightType::spot)) continue;
        INFO(field.name);
        CHECK(fingerprint({}, scene_file::describe(changed(field, {.type = LightType::spot}))) !=
              fingerprint({}, scene_file::describe(Light{.type = LightType::spot})));
    }
    for (const Field<OutputOptions>& field : output_fields)
        CHECK(describe_choices({}, changed(field, {}), "") != describe_choices({}, {}, ""));
    for (const Field<Material>& field : material_fields)
        CHECK(fingerprint({}, {{"type", "spot"}}, scene_file::describe_changes({}, changed(field, {}), {})) != usual);
}

TEST_CASE("the text behind the fingerprints of stored data sets stays as it is") {
    const std::string first =
        "(128, 0, 0, 12, 0, 2, false, [], 0, 1, -1, false, 0, 0, (-1, -1, -1), false, \"zip\", 95, (0, 0, 0)) options";
    CHECK(describe_choices({}, {}, "options") == first);
    CHECK(describe_choices({.clamp_indirect = 0.1f, .filter_glossy = 1}, {}, "options") ==
          first + " clamp-indirect=0.1 filter-glossy=1");
    CHECK(describe_choices({}, {.transparent_glass = true, .shadow_strength = 0.1f}, "options") ==
          first + " transparent-glass shadow-strength=0.1");
}

TEST_CASE("every field comes back from a scene file with the same bits") {
    check_round_trip(setting_fields, RenderSettings{});
    check_round_trip(light_fields, Light{});
    check_round_trip(camera_fields, Camera{});
    check_round_trip(material_fields, Material{});
    check_round_trip(sky_fields, Sky{});
    check_round_trip(daylight_fields, Daylight{});
    check_round_trip(atmosphere_fields, Atmosphere{});
    check_round_trip(medium_fields, Medium{});
    check_round_trip(pose_fields, Pose{});
}

TEST_CASE("a number outside its field's range is refused") {
    check_ranges(setting_fields, RenderSettings{}, [](const RenderSettings& settings) { validate(settings); });
    check_ranges(light_fields, Light{}, [](const Light& light) { validate(Scene{.lights = {light}}); });
    check_ranges(camera_fields, Camera{}, [](const Camera& camera) { validate(Scene{.cameras = {camera}}); });
    check_ranges(sky_fields, Sky{}, [](const Sky& sky) { validate(Scene{.sky = sky}); });
    check_ranges(daylight_fields, Daylight{},
                 [](const Daylight& day) { validate(Scene{.sky = Sky{.daylight = day}}); });
    check_ranges(atmosphere_fields, Atmosphere{},
                 [](const Atmosphere& air) { validate(Scene{.sky = Sky{.atmosphere = air}}); });
    check_ranges(medium_fields, Medium{}, [](const Medium& medium) { validate(Scene{.fog = Fog{medium}}); });
    check_ranges(output_fields, OutputOptions{}, check_options);
    check_ranges(material_fields, Material{},
                 [](const Material& material) { validate(Scene{.materials = {material}}); });
}

TEST_CASE("a member without a row is noticed") {
    struct Grown {
        int width = 1, height = 1;
        std::optional<Window> crop;
        std::vector<std::string> forgotten;
    };
    constexpr std::array rows{size_field<&Grown::width, &Grown::height>({"size"}), field<&Grown::crop>({"crop"})};
    CHECK(members_with_rows(rows) == 3);
    CHECK(member_count<Grown>() == 4);
}

TEST_CASE("overrides change only what was set, and refuse what cannot be") {
    const RenderSettings file{.samples = 7, .max_bounces = 3, .aovs = {"depth"}, .filter_glossy = 1};
    SettingOverrides overrides;
    overrides.set("max_bounces", 12.0).set("aovs", std::vector<std::string>{"normal"}).set("filter_glossy", {});
    CHECK_THROWS_WITH(overrides.set("bounces", 1.0), Contains("no field \"bounces\""));
    CHECK_THROWS_WITH(overrides.set("spp", 1.5), Contains("whole number"));
    CHECK_THROWS_WITH(overrides.set("spp", true), Contains("another kind"));
    CHECK_THROWS_WITH(overrides.set("seed", -1.0), Contains("from 0 to 4294967295"));
    CHECK_THROWS_WITH(overrides.set("filter", "tent"), Contains("one of box"));
    CHECK(equal_fields(setting_fields, overrides.applied_to(file),
                       RenderSettings{.samples = 7, .aovs = {"depth", "normal"}}));
    CHECK(overrides.set("noise_threshold", 0.1).applied_to(file).samples == 4096);
    CHECK(overrides.set("time_limit", 2.0).applied_to(file).samples == RenderSettings::max_samples);
    CHECK(overrides.set("spp", 5.0).applied_to(file).samples == 5);
}

} // namespace
} // namespace angara::engine
