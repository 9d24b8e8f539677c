#include "import/scene_file/save.h"

#include <algorithm>

#include <unistd.h>

#include <fmt/format.h>

#include "angara/text.h"
#include "base/file.h"
#include "import/formats.h"
#include "import/json_text.h"
#include "import/scene_file/additions.h"
#include "import/scene_file/alignment.h"
#include "import/scene_file/difference.h"
#include "import/scene_file/edits.h"
#include "import/scene_file/expansion.h"
#include "import/scene_file/vocabulary.h"
#include "scene/ies_profile.h"

namespace angara::engine {
namespace scene_file {
namespace {

namespace fs = std::filesystem;

std::string with_key(std::string_view text, std::string_view key, const Written& value) {
    return with_member(text, key, value.dump(2, ' ', false, Written::error_handler_t::replace));
}

Written describe_options(const ImportOptions& options) {
    Written json = Written::object();
    if (options.up) json["up"] = name_of(*options.up, "axis");
    if (options.scale) json["scale"] = *options.scale;
    if (options.light_units != LightUnits::automatic) json["light_units"] = name_of(options.light_units, "light_units");
    if (options.point_radius) json["point_radius"] = *options.point_radius;
    if (options.max_texture_size) json["max_texture_size"] = *options.max_texture_size;
    if (!options.variants.empty()) json["variants"] = options.variants;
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
            std::optional<fs::path> file = source.locate(bitmap.name, folder);
            if (file && !bitmap.tiles.empty())
                file->replace_filename(bitmap.name.substr(bitmap.name.find_last_of("/\\") + 1));
            if (file) return path_from(target, *file);
        }
        fail(ErrorKind::input, "the texture \"{}\" is neither in the source nor a file", bitmap.name);
    };
    const auto profile = [&](const IesProfile& ies) -> Written {
        if (ies.name == unnamed_profile)
            fail(ErrorKind::input, "a lamp's IES profile is in no file; save the scene as .angara");
        return path_from(target, ies.file.empty() ? fs::path{ies.name} : ies.file);
    };
    return {texture, [&](const Bitmap& map) -> Written { return path_from(target, map.name); }, profile};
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

bool is_json(std::string_view text) {
    try {
        parse_json(relaxed_json(text));
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// Adds to the end of "objects", one on each line, and keeps the comments in that list.
std::string with_objects(const std::string& text, const std::vector<Written>& objects) {
    std::vector<std::string> lines;
    lines.reserve(objects.size());
    for (const Written& object : objects)
        lines.push_back(object.dump(-1, ' ', false, Written::error_handler_t::replace));
    const std::string added = fmt::format("\n    {}\n  ]", fmt::join(lines, ",\n    "));
    if (!parse_json(relaxed_json(text)).contains("objects")) return with_member(text, "objects", "[" + added);

    // No text holds a null character, so it shows where the list ends.
    const std::string marked = with_member(text, "objects", {"\0", 1});
    const std::size_t end = text.size() - (marked.size() - marked.find('\0') - 1);
    const std::string head{text.substr(0, text.find_last_not_of(" \t\r\n", end - 2) + 1)};
    // The list may be empty, or end in a comma or a comment.
    for (const char* comma : {",", "", "\n    ,"}) {
        if (std::string longer = fmt::format("{}{}{}{}", head, comma, added, text.substr(end)); is_json(longer))
            return longer;
    }
    fail(ErrorKind::input, "nothing can be added to its \"objects\"");
}

/// Those of the scene's files that may be models, each read at most once. None is made from the target.
std::vector<PlacedModel> placed_models(const fs::path& target, const EditedScene& edited,
                                       const ImportOptions& options) {
    const std::vector<std::string> extensions = scene_extensions();
    std::vector<PlacedModel> models;
    for (const fs::path& file : edited.files) {
        if (std::ranges::count(extensions, lower_case(file.extension().string())) == 0) continue;
        const auto read = [=, kept = std::make_shared<std::optional<ImportedScene>>()]() -> const Scene* {
            if (!*kept) *kept = import_scene(file, options);
            const auto is_target = [&](const fs::path& own) { return is_same_file(own, target); };
            return std::ranges::any_of((*kept)->files, is_target) ? nullptr : &(*kept)->scene;
        };
        models.push_back({path_from(target, file), read});
    }
    return models;
}

/// A file that is removed at the end of its scope.
struct Draft {
    fs::path path;

    ~Draft() {
        std::error_code ignored;
        fs::remove(path, ignored);
    }
};

/// Gives the base the edited scene's new shapes and models.
void add_objects(Base& base, const fs::path& target, const SourceFile& source, const EditedScene& edited) {
    const std::vector<Written> objects =
        describe_additions(base.imported.scene, edited, placed_models(target, edited, base.options));
    if (objects.empty()) return;
    base.text = with_objects(base.text, objects);
    // Only reading it tells which meshes they share with the others, and what those are then called.
    const Draft draft{target.parent_path() / fmt::format(".{}.{}.json", target.stem().string(), ::getpid())};
    write_file_atomically(draft.path, with_member(base.text, "edits", "{}"));
    base.imported = own_base({draft.path, source.options()}).imported;
}

std::string edited_text(const fs::path& target, const SourceFile& source, const EditedScene& edited) {
    if (!is_scene_file(target)) fail(ErrorKind::input, "a scene file's name ends in .json");
    validate(edited.scene);
    const bool is_own = is_same_file(target, source.path());
    Base base = is_own ? own_base(source) : included_base(target, source);
    // An earlier save may have added objects to the file itself, which were then undone.
    if (!is_own && edited.first_places.empty()) check_nothing_is_missing(base.imported.scene, edited);
    add_objects(base, target, source, edited);
    std::string text = with_key(base.text, "edits", describe_edits(base.imported, edited, file_namers(target, source)));

    // A file that would not load must not replace one that does.
    const nlohmann::json written = parse_json(relaxed_json(text));
    apply_edits(Json{written}, source.nested(target, base.options), base.imported);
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
