#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "import/json.h"
#include "import/source_file.h"

namespace angara::engine::scene_file {

/// A scene file's text as UTF-8, also where it is stored as UTF-16.
std::string read_text(const SourceFile& source);

/// `source`, with the keys of its "import" for the options that are not set.
SourceFile with_own_options(const SourceFile& source, const Json& root);

/// The model or scene file that `name` means. The keys of `import` win over the options of `source`.
SourceFile named_source(const SourceFile& source, const Json& name, const Json& import = {});

/// The files of one import, each read once however often it is named.
class Library {
public:
    /// Tells apart the scenes that files give: the file, and the options that change what is read from it.
    using Key = std::tuple<std::filesystem::path, LightUnits, std::optional<Axis>, std::optional<double>,
                           std::optional<int>, std::optional<double>, std::map<std::string, std::string>>;
    static Key key_of(const SourceFile& source);

    /// The root of a scene file, with its version and top-level keys checked.
    Json document(const SourceFile& source);

    /// A model, or a scene file that `check_expansion` has passed. Errors start with its name.
    const ImportedScene& scene(SourceFile source);

    /// Gives a scene file what its USD stages pass on: their variant sets, and the need to be read for each frame.
    void pass_on(ImportedScene& imported) const;

    /// Warns where `--up` or `--scale`, as `source` has them, did not reach a model, or there was none to reach.
    void warn_of_overridden_options(const SourceFile& source) const;

private:
    std::map<std::filesystem::path, std::shared_ptr<const nlohmann::json>> documents_;
    std::map<Key, ImportedScene> scenes_;
};

/// Builds the scene of a scene file, before its "edits".
ImportedScene read_unedited(const SourceFile& file, Library& library);
/// The same, with them.
ImportedScene read_edited(const SourceFile& file, Library& library);

} // namespace angara::engine::scene_file
