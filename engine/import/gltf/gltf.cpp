#include "import/formats.h"
#include "import/gltf/animations.h"
#include "import/model_frame.h"

namespace angara::engine {

Scene read_gltf(SourceFile& source) {
    const gltf::Document document{source};
    // For its warnings: glTF is in metres, with Y up.
    unstated_frame(source, {.up = true, .unit = true});
    Scene scene;
    const gltf::NodeTable nodes = gltf::read_nodes(document, gltf::switched_nodes(document), source, scene);
    const gltf::MeshTable meshes = gltf::read_meshes(document, nodes, source, scene);
    scene.rig = gltf::read_rig(document, nodes, meshes, scene, source);
    return scene;
}

} // namespace angara::engine
