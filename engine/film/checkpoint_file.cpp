#include "film/checkpoint_file.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include <glm/gtc/type_ptr.hpp>
#include <nlohmann/json.hpp>

#include "angara/fields.h"
#include "base/error.h"
#include "base/fields.h"
#include "base/hash.h"
#include "film/range.h"
#include "film/reshape.h"
#include "shared/film.h"

namespace angara::engine {
namespace {

using Json = nlohmann::json;

static_assert(std::endian::native == std::endian::little && BAND_HEIGHT == 8, "the format says so");

constexpr std::string_view magic = checkpoint_magic;
constexpr std::uint32_t format_version = 2;
constexpr int deepest_header = 8;
/// The keys that every header's "settings" has. Any other setting is stored only where it is not at its default, so
/// this list never grows.
constexpr std::array<std::string_view, 15> required_settings{
    "size",   "window",      "samples", "time_limit",     "noise_threshold",
    "seed",   "max_bounces", "clamp",   "clamp_indirect", "filter_glossy",
    "filter", "transparent", "aovs",    "depth_miss",     "ao_distance"};

void require(bool condition, std::string_view what) {
    if (!condition) fail(ErrorKind::input, "it is damaged: its {} cannot be right", what);
}

template <typename Value>
void append(std::string& bytes, std::span<const Value> values) {
    bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

/// Removes them from the front of `bytes`.
template <typename Value>
std::vector<Value> take(std::string_view& bytes, std::size_t count) {
    require(count <= bytes.size() / sizeof(Value), "length");
    std::vector<Value> values(count);
    if (count > 0) std::memcpy(values.data(), bytes.data(), count * sizeof(Value));
    bytes.remove_prefix(count * sizeof(Value));
    return values;
}

/// JSON has no infinity, and text must be UTF-8, which names need not be: so each byte stands as one character.
Json written(float value) { return std::isinf(value) ? Json(value > 0 ? "inf" : "-inf") : Json(value); }

Json written(const std::string& bytes) {
    std::string text;
    for (const char c : bytes) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte >= 0x80) text += static_cast<char>(0xc0 | byte >> 6);
        text += static_cast<char>(byte >= 0x80 ? byte & 0xbf : byte);
    }
    return text;
}

Json written(const vec3& color) { return {color.r, color.g, color.b}; }

template <typename Texts>
Json written_texts(const Texts& texts) {
    Json list = Json::array();
    for (const std::string& text : texts) list.push_back(written(text));
    return list;
}

float read_float(const Json& json) {
    if (json == "inf" || json == "-inf") return json == "inf" ? INFINITY : -INFINITY;
    const auto value = json.get<double>();
    require(std::abs(value) <= std::numeric_limits<float>::max(), "header");
    return static_cast<float>(value);
}

std::int64_t read_integer(const Json& json, std::int64_t least, std::int64_t most) {
    require(json.is_number_integer() && json.get<std::int64_t>() >= least && json.get<std::int64_t>() <= most,
            "header");
    return json.get<std::int64_t>();
}

std::string read_text(const Json& json) {
    std::string bytes;
    unsigned lead = 0;
    for (const char c : json.get<std::string>()) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte < 0xc0) bytes += static_cast<char>(byte < 0x80 ? byte : (lead & 3) << 6 | (byte & 0x3f));
        lead = byte;
    }
    return bytes;
}

template <typename Texts>
Texts read_texts(const Json& json) {
    Texts texts;
    for (const Json& text : json) texts.insert(texts.end(), read_text(text));
    return texts;
}

vec3 read_color(const Json& json) { return {read_float(json.at(0)), read_float(json.at(1)), read_float(json.at(2))}; }

template <typename Choice>
Choice read_choice(const Json& json, std::span<const std::string_view> names) {
    const auto found = std::ranges::find(names, json.get<std::string>());
    require(found != names.end(), "settings");
    return static_cast<Choice>(found - names.begin());
}

std::string key_of(const FieldInfo& setting) {
    if (setting.name == "spp") return "samples";
    return std::string{setting.name == "crop" ? "window" : setting.name};
}

bool is_stored(const FieldInfo& setting) {
    return setting.effect == FieldEffect::samples || setting.effect == FieldEffect::sample_count;
}

bool is_required(const FieldInfo& setting) { return std::ranges::count(required_settings, key_of(setting)) > 0; }

Json written_setting(const FieldInfo& setting, const FieldValue& value) {
    const auto written_number = [&](double number) {
        if (setting.type.is_whole()) return Json(static_cast<std::int64_t>(number));
        return std::isinf(number) ? written(static_cast<float>(number)) : Json(number);
    };
    if (const auto* is_on = std::get_if<bool>(&value)) return *is_on;
    if (const auto* number = std::get_if<double>(&value)) return written_number(*number);
    if (const auto* name = std::get_if<std::string>(&value)) return written(*name);
    if (const auto* names = std::get_if<std::vector<std::string>>(&value)) return written_texts(*names);
    Json list;
    if (const auto* numbers = std::get_if<std::vector<double>>(&value)) {
        for (const double number : *numbers) list.push_back(written_number(number));
    }
    return list;
}

FieldValue read_setting(const FieldInfo& setting, const Json& json) {
    const FieldRange& range = setting.range;
    const auto read_number = [&](const Json& number) -> double {
        if (setting.type.is_whole())
            return static_cast<double>(read_integer(number, std::llround(range.low), std::llround(range.high)));
        const double value = setting.type.is_double && number.is_number() ? number.get<double>() : read_float(number);
        require(range.contains(value), "settings");
        return value;
    };
    if (json.is_null()) return {};
    switch (setting.type.kind) {
    case FieldKind::flag: return json.get<bool>();
    case FieldKind::integer:
    case FieldKind::number: return read_number(json);
    case FieldKind::choice:
        require(std::ranges::count(setting.choices, read_text(json)) > 0, "settings");
        [[fallthrough]];
    case FieldKind::name: return read_text(json);
    case FieldKind::names: return read_texts<std::vector<std::string>>(json);
    default: break;
    }
    std::vector<double> numbers;
    for (const Json& number : json) numbers.push_back(read_number(number));
    return numbers;
}

Json written(RenderSettings settings, const Window& window) {
    settings.crop = window;
    Json json;
    for (const Field<RenderSettings>& setting : setting_fields) {
        const FieldValue value = setting.get(settings);
        if (is_required(setting) || (is_stored(setting) && value != setting.default_value()))
            json[key_of(setting)] = written_setting(setting, value);
    }
    return json;
}

RenderSettings read_settings(Json json) {
    RenderSettings settings;
    for (const Field<RenderSettings>& setting : setting_fields) {
        const std::string key = key_of(setting);
        if (!is_stored(setting) || !(is_required(setting) || json.contains(key))) continue;
        const FieldValue value = read_setting(setting, json.at(key));
        require(has_kind_of(setting, value), "header");
        setting.set(settings, value);
        json.erase(key);
    }
    // Samples that were taken with a setting unknown here must not be mixed with others.
    if (!json.empty())
        fail(ErrorKind::input, "it has the setting \"{}\", which this Angara lacks; use a later one",
             json.begin().key());
    const Window window = settings.crop.value_or(Window{});
    require(window.width > 0 && window.width <= settings.width - window.x && window.height > 0 &&
                window.height <= settings.height - window.y,
            "header");
    for (const std::string& name : settings.aovs) check_aov_name(name);
    return settings;
}

Json written(const OutputOptions& output) {
    Json json{{"exposure", output.exposure},
              {"tonemap", tonemap_names.at(static_cast<std::size_t>(output.tonemap))},
              {"background", output.background ? written(*output.background) : Json{}},
              {"backdrop", written(output.backdrop)},
              {"transparent_glass", output.transparent_glass},
              {"shadow_strength", output.shadow_strength}};
    if (output.color_space != ColorSpace::rec709)
        json["color_space"] = color_space_names.at(static_cast<std::size_t>(output.color_space));
    if (output.bit_depth != 8) json["bit_depth"] = output.bit_depth;
    if (!output.ocio.empty()) {
        json["ocio"] = {{"config", written(output.ocio)},
                        {"display", written(output.display)},
                        {"view", written(output.view)},
                        {"look", written(output.look)}};
    }
    return json;
}

OutputOptions read_output(const Json& json) {
    OutputOptions output{read_float(json.at("exposure")), read_choice<Tonemap>(json.at("tonemap"), tonemap_names)};
    if (!json.at("background").is_null()) output.background = read_color(json.at("background"));
    output.backdrop = read_color(json.at("backdrop"));
    output.transparent_glass = json.at("transparent_glass");
    output.shadow_strength = read_float(json.at("shadow_strength"));
    require(output.shadow_strength >= 0 && std::isfinite(output.shadow_strength), "shadow strength");
    if (json.contains("color_space"))
        output.color_space = read_choice<ColorSpace>(json.at("color_space"), color_space_names);
    if (json.contains("bit_depth")) {
        require(json.at("bit_depth") == 16, "bit depth");
        output.bit_depth = 16;
    }
    if (json.contains("ocio")) {
        const Json& ocio = json.at("ocio");
        output.ocio = read_text(ocio.at("config"));
        output.display = read_text(ocio.at("display"));
        output.view = read_text(ocio.at("view"));
        output.look = read_text(ocio.at("look"));
    }
    return output;
}

Json written(const PictureRevision& revision) {
    Json corrections = Json::array();
    for (const Correction& correction : revision.corrections)
        corrections.push_back({{"revision", correction.revision}, {"reason", written(correction.reason)}});
    return {{"number", revision.number}, {"corrections", corrections}};
}

PictureRevision read_revision(const Json& json) {
    PictureRevision revision{static_cast<int>(read_integer(json.at("number"), 0, INT32_MAX))};
    for (const Json& correction : json.at("corrections")) {
        revision.corrections.push_back({static_cast<int>(read_integer(correction.at("revision"), 1, revision.number)),
                                        read_text(correction.at("reason"))});
    }
    return revision;
}

Json written_attribute(const Attribute& attribute) {
    if (const auto* text = std::get_if<std::string>(&attribute)) return written(*text);
    if (const auto* whole = std::get_if<int>(&attribute)) return *whole;
    if (const auto* number = std::get_if<float>(&attribute)) return *number;
    Json matrix = Json::array();
    for (const float value : std::span{glm::value_ptr(std::get<glm::mat4>(attribute)), 16})
        matrix.push_back(written(std::isnan(value) ? 0 : value));
    return matrix;
}

Attribute read_attribute(const Json& json) {
    if (json.is_string()) return read_text(json);
    if (json.is_number_integer()) return static_cast<int>(read_integer(json, INT32_MIN, INT32_MAX));
    if (json.is_number()) return read_float(json);
    glm::mat4 matrix{0};
    for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = read_float(json.at(i));
    return matrix;
}

Json written(const FilmRecord& record, const Window& window) {
    Json attributes = Json::object();
    for (const auto& [name, value] : record.attributes) attributes[name] = written_attribute(value);
    return {{"scene",
             {{"source", record.scene.source}, {"compiled", record.scene.compiled}, {"reading", record.scene.reading}}},
            {"settings", written(record.settings, window)},
            {"builds", written_texts(record.builds)},
            {"devices", written_texts(record.devices)},
            {"keeps_guides", record.keeps_guides},
            {"scale_exponent", std::ilogb(record.traits.scale)},
            {"has_catcher", record.traits.has_catcher},
            {"has_clear_glass", record.traits.has_clear_glass},
            {"lacks_see_through", record.traits.lacks_see_through},
            {"picture_revision", written(record.revision)},
            {"light_groups", written_texts(record.traits.light_groups)},
            {"plane_rays", {record.plane_rays.aovs, record.plane_rays.guides}},
            {"attributes", attributes},
            {"look", written(record.output)}};
}

FilmRecord read_record(const Json& json) {
    FilmRecord record;
    record.scene = {json.at("scene").at("source"), json.at("scene").at("compiled"),
                    json.at("scene").value("reading", "")};
    record.settings = read_settings(json.at("settings"));
    record.builds = read_texts<std::set<std::string>>(json.at("builds"));
    record.devices = read_texts<std::set<std::string>>(json.at("devices"));
    record.keeps_guides = json.at("keeps_guides");
    record.traits.scale = std::ldexp(1.0f, static_cast<int>(read_integer(json.at("scale_exponent"), -126, 127)));
    record.traits.finer_levels =
        static_cast<int>(read_integer(json.value("finer_levels", Json(0)), 0, most_finer_levels));
    record.traits.has_catcher = json.at("has_catcher");
    record.traits.has_clear_glass = json.at("has_clear_glass");
    record.traits.lacks_see_through = json.at("lacks_see_through");
    record.revision = read_revision(json.at("picture_revision"));
    record.traits.light_groups = read_texts<std::vector<std::string>>(json.at("light_groups"));
    require(record.traits.light_groups.size() <= 1024, "light groups");
    record.plane_rays.aovs = read_integer(json.at("plane_rays").at(0), 0, UINT32_MAX);
    record.plane_rays.guides = read_integer(json.at("plane_rays").at(1), 0, UINT32_MAX);
    for (const auto& [name, value] : json.at("attributes").items()) record.attributes[name] = read_attribute(value);
    record.output = read_output(json.at("look"));
    return record;
}

template <typename Channels>
Json names_of(const Channels& channels) {
    Json names = Json::array();
    for (const auto& channel : channels) names.push_back(channel.name);
    return names;
}

std::vector<SampleRun> read_runs(const Json& list, std::string_view& blocks, std::size_t pixels) {
    constexpr std::uint32_t most = RenderSettings::max_samples;
    std::vector<SampleRun> runs;
    std::uint32_t end = 0;
    for (const Json& json : list) {
        SampleRun& run = runs.emplace_back();
        run.first = read_integer(json.at("first"), end, most);
        run.shared = read_integer(json.at("count"), 0, most - run.first);
        if (json.at("uneven")) run.own = take<std::uint32_t>(blocks, pixels);
        require(std::ranges::all_of(run.own, [&](std::uint32_t own) { return own <= most - run.first - run.shared; }),
                "counts of samples");
        end = run.end();
    }
    require(!runs.empty(), "counts of samples");
    return runs;
}

SampleGoals read_goals(const Json& json, std::string_view& blocks, const Film& film) {
    SampleGoals goals;
    goals.until = read_integer(json.at("until"), 2, 4 * std::int64_t{RenderSettings::max_samples});
    if (json.at("uneven")) goals.of_pixel = take<std::uint32_t>(blocks, film.pixel_count());
    const auto is_possible = [&](std::uint32_t goal) { return goal >= 2 && goal <= goals.until; };
    require(std::ranges::all_of(goals.of_pixel, is_possible) && film.runs().size() == 1 && film.open_run().first == 0,
            "goals");
    return goals;
}

Checkpoint read_contents(const Json& header, std::string_view blocks) {
    const FilmRecord record = read_record(header);
    AovPlan plan{record.traits, record.settings};
    Checkpoint checkpoint{record,
                          {record.settings.width, record.settings.height, record.settings.crop.value(), plan.sums}};
    Film& film = checkpoint.film;
    const std::size_t pixels = film.pixel_count();
    film.set_runs(read_runs(header.at("runs"), blocks, pixels));
    if (record.settings.noise_threshold) checkpoint.goals = read_goals(header.at("goals"), blocks, film);

    require(header.at("sums") == names_of(plan.sums), "sums");
    const auto sums =
        std::make_shared<std::vector<std::uint64_t>>(take<std::uint64_t>(blocks, pixels * plan.sums.size()));
    film.add(Sums{0, *sums, sums});
    if (!header.at("planes").empty()) {
        require(header.at("planes") == names_of(plan.planes), "planes");
        for (Channel& plane : plan.planes) plane.values = take<float>(blocks, pixels);
        film.set_planes(std::move(plan.planes));
    }
    require(blocks.empty(), "length");
    return checkpoint;
}

/// Gives the header of a version 1 what version 2 has added.
void upgrade_from_version_1(Json& header) {
    header.at("settings").update({{"clamp_indirect", nullptr}, {"filter_glossy", nullptr}});
    header.at("look").update({{"transparent_glass", false}, {"shadow_strength", 1}});
    header.update(
        {{"has_clear_glass", false}, {"lacks_see_through", false}, {"picture_revision", written(PictureRevision{})}});
}

Checkpoint decode(std::string_view bytes) {
    if (bytes.empty()) fail(ErrorKind::input, "it is damaged: it is empty");
    if (!bytes.starts_with(magic.substr(0, bytes.size())))
        fail(ErrorKind::input, "it is not a checkpoint of Angara's, or its start is damaged");
    require(bytes.size() >= magic.size() + sizeof(Digest), "length");
    std::string_view sum = bytes.substr(bytes.size() - sizeof(Digest));
    bytes.remove_suffix(sizeof(Digest));
    const bool is_intact = take<Digest>(sum, 1).front() == digest(bytes);

    bytes.remove_prefix(magic.size());
    const std::vector<std::uint32_t> fields = take<std::uint32_t>(bytes, 2);
    if (fields[0] < 1 || fields[0] > format_version) {
        fail(ErrorKind::input, "{}it has version {} of the format, and this Angara reads 1 to {}; use a later one",
             is_intact ? "" : "it is damaged, or ", fields[0], format_version);
    }
    if (!is_intact) fail(ErrorKind::input, "it is damaged or cut short: the checksum is wrong");
    const std::vector<char> text = take<char>(bytes, fields[1]);
    const auto is_shallow = [](int depth, Json::parse_event_t, const Json&) {
        require(depth <= deepest_header, "header");
        return true;
    };
    try {
        Json header = Json::parse(text.data(), text.data() + text.size(), is_shallow);
        if (fields[0] == 1) upgrade_from_version_1(header);
        return read_contents(header, bytes);
    } catch (const Json::exception& error) {
        fail(ErrorKind::input, "it is damaged: its header cannot be right ({})", error.what());
    }
}

std::string encode(const FilmRecord& record, const Film& film, const SampleGoals& goals, bool with_planes) {
    std::vector<const SampleRun*> runs;
    for (const SampleRun& run : film.runs()) runs.push_back(&run);
    std::ranges::sort(runs, {}, [](const SampleRun* run) { return std::pair{run->first, run->end()}; });
    const std::span<const Channel> planes = with_planes ? std::span{film.planes()} : std::span<const Channel>{};

    Json header = written(record, film.window());
    std::vector<std::span<const std::uint32_t>> counts;
    for (const SampleRun* run : runs) {
        const auto [least, most] = run->range();
        header["runs"].push_back(
            {{"first", run->first}, {"count", least == most ? least : run->shared}, {"uneven", least != most}});
        if (least != most) counts.emplace_back(run->own);
    }
    if (record.settings.noise_threshold) {
        header["goals"] = {{"until", goals.until}, {"uneven", !goals.of_pixel.empty()}};
        counts.emplace_back(goals.of_pixel);
    }
    if (record.traits.finer_levels > 0) header["finer_levels"] = record.traits.finer_levels;
    header["sums"] = names_of(film.channels());
    header["planes"] = names_of(planes);
    const std::string text = header.dump();

    const std::size_t sum_bytes = film.pixel_count() * film.channels().size() * sizeof(std::uint64_t);
    std::string bytes{magic};
    bytes.reserve(64 + text.size() + sum_bytes + (counts.size() + planes.size()) * film.pixel_count() * sizeof(float));
    append<std::uint32_t>(bytes, std::array{format_version, static_cast<std::uint32_t>(text.size())});
    bytes += text;
    for (const std::span<const std::uint32_t> block : counts) append(bytes, block);
    if (film.all_sums().empty())
        bytes.append(sum_bytes, '\0');
    else
        append(bytes, film.all_sums());
    for (const Channel& plane : planes) append<float>(bytes, plane.values);
    append<Digest>(bytes, std::array{digest(bytes)});
    return bytes;
}

} // namespace

std::string encode_checkpoint(const FilmRecord& record, const Film& film, const SampleGoals& goals, bool with_planes) {
    if (!record.traits.lacks_see_through) return encode(record, film, goals, with_planes);
    // A resumed render fills those layers, but only with its own samples.
    return encode(record, with_channels(film, AovPlan{record.traits, record.settings}.sums), goals, with_planes);
}

Checkpoint decode_checkpoint(std::string_view bytes, std::string_view name) {
    try {
        return decode(bytes);
    } catch (const Error& error) {
        fail(error.kind(), "cannot use {}: {}", name, error.what());
    }
}

} // namespace angara::engine
