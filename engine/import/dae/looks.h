// A DAE file's materials and lamps. Assimp reads them, with the extensions of many exporters. It loses how
// transparency is meant and which UV set a texture lies on, so those are read here.
#pragma once

#include "import/assimp/looks.h"
#include "import/bitmap_loader.h"
#include "import/dae/meshes.h"

namespace angara::engine::dae {

class Looks {
public:
    Looks(const Document& document, std::vector<Material>& materials);

    /// The place among the materials of the one that an instance binds to a part. It is added at its first use.
    std::optional<std::uint32_t> material_for(const Element& instance, const FileMesh::Part& part);

    /// Nothing, with a warning, for a kind of `<light>` that is not rendered.
    std::optional<Light> lamp(const Element& light);

    /// Waits for the textures of the scene that has these materials.
    void finish(Scene& scene);

private:
    /// Opacity is `offset + factor * texel`.
    struct Mask {
        std::uint32_t material = 0;
        TexelPart part = TexelPart::a;
        float factor = 1, offset = 0;
    };

    /// Runs Assimp at the first call.
    const assimp::Looks& found();
    Material build(const Element& material, const assimp::MaterialRecord& record, const Element& binding,
                   const FileMesh::Part& part);
    InputSource read_opacity(const Element& effect, const std::optional<Texture>& map);

    const Document& document_;
    std::vector<Material>& materials_;
    BitmapLoader bitmaps_;
    /// Whether `<transparency>` is 0 for what is opaque.
    bool runs_backwards_;
    std::optional<assimp::Looks> found_;
    std::map<std::string_view, const assimp::MaterialRecord*> records_;
    std::map<Element, std::string> names_;
    std::map<Element, std::optional<std::uint32_t>> places_;
    std::vector<Mask> masks_;
};

} // namespace angara::engine::dae
