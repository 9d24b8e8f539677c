#include "import/scene_file/library.h"

#include <nlohmann/json.hpp>

#include "import/formats.h"
#include "import/json_text.h"
#include "import/model_frame.h"
#include "import/scene_file/values.h"
#include "import/scene_file/vocabulary.h"
#include "import/text_encoding.h"

namespace angara::engine::scene_file {
namespace {

constexpr std::uint64_t max_text_size = std::uint64_t{256} << 20;

void check_version(const Json& version) {
    if (!version) version.refuse(fmt::format("is missing; a scene file starts with \"version\": {}", format_version));
    if (version.integer(1, std::numeric_limits<int>::max()) > format_version) {
        version.refuse(fmt::format("this release reads versions up to {}; use a newer one", format_version));
    }
}

ImportOptions read_options(const Json& json, ImportOptions options) {
    check_keys(json, "import");
    options.light_units = choose<LightUnits>(json["light_units"], "light_units", options.light_units);
    if (json["up"]) options.up = choose<Axis>(json["up"], "axis");
    if (json["scale"]) options.scale = read_positive_real(json["scale"]);
    if (json["point_radius"]) options.point_radius = read_positive_real(json["point_radius"]);
    if (const Json size = json["max_texture_size"])
        options.max_texture_size = static_cast<int>(size.integer(1, std::numeric_limits<int>::max()));
    for (const Json& set : json["variants"].members()) options.variants[set.key()] = set.text();
    return options;
}

} // namespace

std::string read_text(const SourceFile& source) {
    std::string bytes = decode_text(source.read(source.path(), max_text_size));
    // The parser would take a null character for the end.
    if (bytes.find('\0') != std::string::npos) fail(ErrorKind::input, "it is not text; save it as UTF-8");
    return bytes;
}

SourceFile with_own_options(const SourceFile& source, const Json& root) {
    ImportOptions options = source.options();
    const ImportOptions own = read_options(root["import"], {});
    if (options.light_units == LightUnits::automatic) options.light_units = own.light_units;
    if (!options.up) options.up = own.up;
    if (!options.scale) options.scale = own.scale;
    if (!options.point_radius) options.point_radius = own.point_radius;
    if (!options.max_texture_size) options.max_texture_size = own.max_texture_size;
    options.variants.insert(own.variants.begin(), own.variants.end());
    return source.nested(source.path(), std::move(options));
}

SourceFile named_source(const SourceFile& source, const Json& name, const Json& import) {
    return source.nested(locate_file(name, source), read_options(import, source.options()));
}

Library::Key Library::key_of(const SourceFile& source) {
    const ImportOptions& options = source.options();
    return {source.identity(),        options.light_units,  options.up,      options.scale,
            options.max_texture_size, options.point_radius, options.variants};
}

Json Library::document(const SourceFile& source) {
    auto& document = documents_[source.identity()];
    if (!document) {
        const std::string text = relaxed_json(read_text(source));
        document = std::make_shared<const nlohmann::json>(parse_json(text));
        refuse_repeated_keys(text);
    }
    Json root{*document};
    check_version(root["version"]);
    check_keys(root, "scene");
    return root;
}

const ImportedScene& Library::scene(SourceFile source) {
    const Key key = key_of(source);
    if (const auto known = scenes_.find(key); known != scenes_.end()) return known->second;
    ImportedScene imported = within(source.path().string(), [&] {
        return is_scene_file(source.path()) ? read_edited(source, *this) : read_model(source);
    });
    return scenes_[key] = std::move(imported);
}

void Library::pass_on(ImportedScene& imported) const {
    for (const auto& [key, model] : scenes_) {
        for (const auto& [set, names] : model.variant_sets)
            imported.variant_sets[set].insert(names.begin(), names.end());
        if (!model.frame || model.frame->kind != FileFrame::Kind::single) continue;
        if (!imported.frame || imported.frame->kind != FileFrame::Kind::single) imported.frame = model.frame;
    }
}

void Library::warn_of_overridden_options(const SourceFile& source) const {
    const ImportOptions& asked = source.options();
    bool has_model = false;
    for (const auto& entry : scenes_) {
        const Key& key = entry.first;
        const auto& file = std::get<std::filesystem::path>(key);
        if (is_scene_file(file)) continue;
        has_model = true;
        const auto warn = [&](std::string_view what, std::string_view option) {
            asked.log.warn("{} states the {} of {}, so {} is not applied to it", source.path().string(), what,
                           file.filename().string(), option);
        };
        if (asked.up && std::get<std::optional<Axis>>(key) != asked.up) warn("up axis", "--up");
        if (asked.scale && std::get<3>(key) != asked.scale) warn("unit", "--scale");
    }
    // A scene file's own objects are in metres, with Y up.
    if (!has_model) unstated_frame(source, {.up = true, .unit = true});
}

} // namespace angara::engine::scene_file
