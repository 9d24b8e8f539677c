#include "import/formats.h"
#include "import/repair.h"
#include "import/scene_file/decals.h"
#include "import/scene_file/edits.h"
#include "import/scene_file/expansion.h"
#include "import/scene_file/objects.h"
#include "import/scene_file/settings.h"
#include "import/variant_sets.h"

namespace angara::engine {
namespace scene_file {

ImportedScene read_unedited(const SourceFile& file, Library& library) {
    const Json root = library.document(file);
    SourceFile source = with_own_options(file, root);
    ImportedScene imported = root["include"] ? library.scene(named_source(source, root["include"])) : ImportedScene{};
    imported.has_default_material = true;
    Materials materials{root["maps"], source, imported.scene};
    materials.define(root);
    read_objects(root, source, library, materials, imported.scene);
    library.pass_on(imported);
    for (const Json& set : root["import"]["variants"].members())
        within("import.variants", [&] { check_variant_set(imported.variant_sets, set.key()); });
    read_settings(root, root["maps"], source, imported);
    materials.finish();
    complete(imported.scene);
    if (root["decals"]) read_decals(root["decals"], source, Images{imported.scene}, imported.scene);
    return imported;
}

ImportedScene read_edited(const SourceFile& file, Library& library) {
    ImportedScene imported = read_unedited(file, library);
    const Json root = library.document(file);
    if (root["edits"]) apply_edits(root, with_own_options(file, root), imported);
    return imported;
}

} // namespace scene_file

ImportedScene read_scene_file(SourceFile& source) {
    scene_file::Library library;
    scene_file::check_expansion(source, library);
    ImportedScene imported = scene_file::read_edited(source, library);
    library.warn_of_overridden_options(source);
    return imported;
}

} // namespace angara::engine
