#include "import/scene_file/save.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/file.h"
#include "import/formats.h"
#include "import/json_text.h"
#include "import/scene_file/difference.h"
#include "import/scene_file/edits.h"
#include "import/scene_file/expansion.h"
#include "import/scene_file/vocabulary.h"

namespace angara::engine {
namespace scene_file {
namespace {

namespace fs = std::filesystem;

std::string format_value(const Written& value) {
    if (!value.is_number_float()) return value.dump(-1, ' ', false, Written::error_handler_t::replace);
    // "-0" would be read as a whole number, which has no such sign.
    const auto number = value.get<double>();
    return number == 0 && std::signbit(number) ? "-0.0" : fmt::format("{}", number);
}

/// Keeps on one line whatever fits there, after `taken` columns.
std::string format_json(const Written& value, std::size_t indent, std::size_t taken) {
    if (!value.is_structured()) return format_value(value);
    std::vector<std::string> items;
    for (const auto& item : value.items()) {
        const std::string key = value.is_object() ? format_value(item.key()) + ": " : "";
        items.push_back(key + format_json(item.value(), indent + 2, indent + 2 + key.size()));
    }
    const std::string_view brackets = value.is_object() ? "{}" : "[]";
    std::string line = fmt::format("{}{}{}", brackets[0], fmt::join(items, ", "), brackets[1]);
    constexpr std::size_t columns = 120;
    if (items.empty() || (taken + line.size() < columns && line.find('\n') == std::string::npos)) return line;
    const std::string margin(indent, ' ');
    return fmt::format("{}\n{}  {}\n{}{}", brackets[0], margin, fmt::join(items, ",\n  " + margin), margin,
                       brackets[1]);
}

std::string with_key(std::string_view text, std::string_view key, const Written& value) {
    return with_member(text, key, format_json(value, 2, key.size() + 6));
}

Written describe_options(const ImportOptions& options) {
    Written json = Written::object();
    if (options.up) json["up"] = name_of(*options.up, "axis");
    if (options.scale) json["scale"] = *options.scale;
    if (options.light_units != LightUnits::automatic) json["light_units"] = name_of(options.light_units, "light_units");
    if (options.max_texture_size) json["max_texture_size"] = *options.max_texture_size;
    return json;
}

/// The file itself may be a link, whose textures lie beside it and not beside what it points to.
std::string path_from(const fs::path& target, const fs::path& file) {
    const auto folder = [](const fs::path& path) {
        std::error_code error;
        const fs::path parent = fs::absolute(path).parent_path(), real = fs::weakly_canonical(parent, error);
        return error ? parent : real;
    };
    return (folder(file) / file.filename()).lexically_relative(folder(target)).generic_string();
}

FileNamers file_namers(const fs::path& target, const SourceFile& source) {
    const auto texture = [&](const Bitmap& bitmap) -> Written {
        // An earlier edit names its textures from the source's folder.
        for (const fs::path& folder : {fs::path{}, fs::path{"."}}) {
            if (const auto file = source.locate(bitmap.name, folder)) return path_from(target, *file);
        }
        fail(ErrorKind::input, "the texture \"{}\" is neither in the source nor a file", bitmap.name);
    };
    return {texture, [&](const Bitmap& map) -> Written { return path_from(target, map.name); }};
}

bool is_same_file(const fs::path& a, const fs::path& b) {
    std::error_code error;
    return fs::equivalent(a, b, error);
}

/// What the edits will apply to.
struct Base {
    ImportedScene imported;
    std::string text;
    /// For the textures that the edits add.
    ImportOptions options;
};

Base own_base(const SourceFile& source) {
    Library library;
    check_expansion(source, library);
    Base base{read_unedited(source, library), read_text(source),
              with_own_options(source, library.document(source)).options()};
    if (!describe_options(source.options()).empty())
        base.text = with_key(base.text, "import", describe_options(base.options));
    return base;
}

Base included_base(const fs::path& target, const SourceFile& source) {
    Base base{import_scene(source.path(), source.options()), fmt::format("{{\n  \"version\": {}\n}}\n", format_version),
              source.options()};
    if (std::ranges::any_of(base.imported.files, [&](const fs::path& file) { return is_same_file(file, target); }))
        fail(ErrorKind::input, "{} is made from it; choose another name", source.path().string());
    base.text = with_key(base.text, "include", path_from(target, source.path()));
    if (const Written options = describe_options(source.options()); !options.empty())
        base.text = with_key(base.text, "import", options);
    return base;
}

std::string edited_text(const fs::path& target, const SourceFile& source, const EditedScene& edited) {
    if (!is_scene_file(target)) fail(ErrorKind::input, "a scene file's name ends in .json");
    validate(edited.scene);
    Base base = is_same_file(target, source.path()) ? own_base(source) : included_base(target, source);
    std::string text = with_key(base.text, "edits", describe_edits(base.imported, edited, file_namers(target, source)));

    // A file that would not load must not replace one that does.
    const nlohmann::json written = parse_json(relaxed_json(text));
    apply_edits(Json{written}["edits"], source.nested(target, base.options), base.imported);
    return text;
}

} // namespace
} // namespace scene_file

void save_scene_file(const std::filesystem::path& target, const std::filesystem::path& source,
                     const ImportOptions& options, const EditedScene& edited) {
    check_writable(target);
    // The source's warnings were shown when it was opened.
    ImportOptions quiet = options;
    quiet.log = {};
    quiet.strict = false;
    const std::string text = within(fmt::format("cannot save {}", target.string()), [&] {
        return scene_file::edited_text(target, {source, quiet}, edited);
    });
    write_file_atomically(target, text);
}

} // namespace angara::engine
