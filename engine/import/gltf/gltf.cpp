#include "import/formats.h"
#include "import/gltf/animations.h"

namespace angara::engine {

Scene read_gltf(SourceFile& source) {
    const gltf::Document document{source};
    Scene scene;
    const gltf::NodeTable nodes = gltf::read_nodes(document, source, scene);
    const gltf::MeshTable meshes = gltf::read_meshes(document, nodes, source, scene);
    scene.rig = gltf::read_rig(document, nodes, meshes, scene, source);
    return scene;
}

} // namespace angara::engine
