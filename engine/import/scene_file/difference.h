#pragma once

#include "import/scene_file/describe.h"
#include "import/scene_file/save.h"

namespace angara::engine::scene_file {

/// How a file names the bitmaps and profiles that the source does not hold.
struct FileNamers {
    /// The second is for lamps too.
    BitmapNamer texture, sky;
    ProfileNamer profile;
};

/// By their bits.
bool same(const Geometry& a, const Geometry& b);
bool same_geometry(const Mesh& a, const Mesh& b);
bool same_variants(const MeshPart& a, const MeshPart& b);
/// In every variant.
bool same_materials(const Mesh& a, const Mesh& b);
/// The scene's first mesh with the same geometry.
std::optional<std::uint32_t> find_geometry(const Scene& scene, const Mesh& mesh);

/// Without the search that `object[key]` makes, for keys that are distinct and may be very many.
void append(Written& object, const std::string& key, Written value);

/// Throws the input error for a change to this object or mesh that a scene file cannot say.
[[noreturn]] void refuse_edit(std::string_view name, std::string_view what);

/// The "edits" that turn `source` into `edited`. Throws an input error for a change that they cannot say.
Written describe_edits(const ImportedScene& source, const EditedScene& edited, const FileNamers& files);

} // namespace angara::engine::scene_file
