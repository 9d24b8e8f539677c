// One reader for each kind of file. A new one is declared here, and gets a row in the table of import.cpp.
#pragma once

#include "import/source_file.h"

namespace angara::engine {

Scene read_gltf(SourceFile& source);
Scene read_obj(SourceFile& source);
Scene read_ply(SourceFile& source);
Scene read_stl(SourceFile& source);
Scene read_3mf(SourceFile& source);
Scene read_fbx(SourceFile& source);
Scene read_dae(SourceFile& source);

/// What `import_sky_map` does.
std::shared_ptr<const Bitmap> read_sky_map(const SourceFile& source);

/// The same for a bitmap whose use is still open, which then has its other forms.
Bitmap read_bitmap_for_any_use(const SourceFile& source);

/// Those of all readers.
std::vector<std::string> scene_extensions();

/// By its extension; any other file is taken for a model.
bool is_scene_file(const std::filesystem::path& path);

/// These return valid scenes. The last chooses among all readers by the file's extension.
ImportedScene read_archive(SourceFile& source);
ImportedScene read_blend(SourceFile& source);
ImportedScene read_usd(SourceFile& source);
ImportedScene read_vdb(SourceFile& source);
ImportedScene read_scene_file(SourceFile& source);
ImportedScene read_model(SourceFile& source);

} // namespace angara::engine
