#pragma once

#include "import/bitmap_loader.h"
#include "import/scene_file/addresses.h"

namespace angara::engine {
enum class GraphRole;
}

namespace angara::engine::scene_file {

/// What the inputs of one file can refer to.
struct InputContext {
    Json maps;
    BitmapLoader bitmaps;
    /// Those that the scene held already.
    Images images;
    /// Of the graphs read so far.
    std::size_t nodes = 0;
    /// Those of the model whose materials are being overridden.
    std::optional<Images> model_images;
};

/// A file's name, or one of `images`. Null where the file is missing.
std::shared_ptr<const Bitmap> read_bitmap(const Json& json, BitmapLoader& bitmaps, const Images& images);

/// What feeds one input of a material: a value, a texture, a graph, a node, or the name of a map. The keys of a texture
/// without "texture" itself change `old`.
InputSource read_input(const Json& json, const InputInfo& input, const InputSource& old, InputContext& context);

/// A material's surface or the sky's graph: a node, the name of a map, or an output with maps of its own.
std::shared_ptr<const InputMap> read_graph(const Json& json, GraphRole role, InputContext& context);

/// What the keys of a texture mean where they are left out.
inline TexelPart default_part(const InputInfo& input) {
    return input.kind == InputKind::scalar ? TexelPart::r : TexelPart::rgb;
}
InputSource default_texture_source(const InputInfo& input, TexelPart part);

/// Finds the mistakes in every named map, used or not.
void check_maps(InputContext& context);

/// As `check_graph`, but the error names the graph's place in the file.
void check_graph_at(const Json& json, const InputMap& graph, GraphRole role);

} // namespace angara::engine::scene_file
