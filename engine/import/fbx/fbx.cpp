// Assimp is not used for FBX: it rounds coordinates to floats, folds a node's pivots into one matrix that children then
// inherit, and drops the kind of scale inheritance, visibility, levels of detail and most of a camera.
#include <algorithm>
#include <cmath>

#include "import/classic_material.h"
#include "import/fbx/corrections.h"
#include "import/fbx/deformers.h"
#include "import/fbx/materials.h"
#include "import/fbx/meshes.h"
#include "import/fbx/optics.h"
#include "import/formats.h"
#include "import/model_frame.h"

namespace angara::engine {
namespace fbx {
namespace {

/// To metres with Y up. A file that says nothing has Y up and centimetres, unless the options say otherwise.
dmat4 read_frame(const Properties& settings, const SourceFile& source) {
    const StatedFrame stated{settings.has("UpAxis"), settings.has("UnitScaleFactor")};
    const double metres = !stated.unit && source.options().scale ? 1 : settings.real("UnitScaleFactor", 1) / 100;
    if ((!stated.up && source.options().up) || (!stated.unit && source.options().scale))
        source.note_correction(1, "--up and --scale now apply to an FBX file that states neither");
    dmat4 matrix{glm::dmat3{0}};
    int row = 0;
    for (const std::string axis : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        const auto column = static_cast<int>(std::clamp<std::int64_t>(settings.integer(axis, row), 0, 2));
        matrix[column][row++] = settings.integer(axis + "Sign", 1) < 0 ? -metres : metres;
    }
    if (!std::isnormal(glm::determinant(matrix))) fail(ErrorKind::input, "its axes or its unit are not valid");
    return unstated_frame(source, stated) * matrix;
}

void name_what_is_left_out(const Document& document, SourceFile& source) {
    for (const Object& object : document.objects()) {
        const std::string_view kind = object.kind(), subtype = object.subtype();
        // A character only says which bone is which.
        if (kind == "Constraint" && subtype != "Character") source.ignore("constraints");
        if (kind == "Deformer" && subtype == "VertexCacheDeformer") source.ignore("vertex caches");
        // Only cameras and lamps turn towards their targets.
        if (object.input("Model", "LookAtProperty") != nullptr && object.parts("NodeAttribute", "Camera").empty() &&
            object.parts("NodeAttribute", "Light").empty())
            source.ignore("constraints");
        if (kind != "Geometry" || subtype == "Mesh" || subtype == "Shape") continue;
        source.ignore(subtype == "Line" ? "points and lines" : "NURBS and patches");
    }
}

/// Gives nodes their meshes. Each mesh and each material is read once, when a node first shows it.
class SurfaceReader {
public:
    SurfaceReader(const Document& document, const Animations& animations, const Hierarchy& hierarchy,
                  SourceFile& source, BitmapLoader& bitmaps, interchange::ModelBuilder& builder)
        : document_(document), animations_(animations), hierarchy_(hierarchy), source_(source),
          textures_(document, source, bitmaps), builder_(builder) {}

    void read() {
        for (const FileNode& node : hierarchy_.nodes()) {
            const auto is_cluster = [](const Object::Link& link) { return link.object->subtype() == "Cluster"; };
            if (std::ranges::any_of(node.object.owners, is_cluster)) builder_.mark_as_joint(node.index);
        }
        for (const FileNode& node : hierarchy_.nodes()) {
            const std::vector<const Object*> geometries = node.object.parts("Geometry", "Mesh");
            if (geometries.empty()) continue;
            const Varying<bool> is_visible = visibility_of(node);
            if (!builder_.ever_shows(is_visible)) continue;
            std::vector<interchange::PlacedShape> shapes;
            shapes.reserve(geometries.size());
            for (const Object* geometry : geometries) shapes.push_back(place(node, *geometry));
            builder_.set_shapes(node.index, std::move(shapes), is_visible);
        }
    }

private:
    interchange::PlacedShape place(const FileNode& node, const Object& geometry) {
        FileMesh& mesh = meshes_[&geometry];
        if (!mesh.shape)
            mesh = read_mesh(document_, geometry, geometry.name.empty() ? node.object.name : geometry.name, source_);
        interchange::PlacedShape placed{
            mesh.shape,
            {},
            geometric_transform(node.object),
            read_deformation(document_, animations_, hierarchy_, node, geometry, mesh.shape->point_count)};
        document_.budget().reserve(node.object.inputs.size() + mesh.slots.size(), sizeof(MeshPart));
        const std::vector<const Object*> own = node.object.parts("Material");
        const std::vector<const Object*>& first = first_materials_.try_emplace(&geometry, own).first->second;
        for (const std::size_t slot : mesh.slots) {
            // Some exporters give only the first instance its materials. A slot beyond them all has the first one.
            const Object* of_first = slot < first.size() ? first[slot] : nullptr;
            const Object* material = slot < own.size() ? own[slot] : of_first;
            if (material == nullptr && !own.empty()) material = own[0];
            if (material == nullptr && !first.empty()) material = first[0];
            if (material != of_first || (material != nullptr && mesh.has_unassigned_faces))
                source_.note_correction(1, "an FBX mesh's faces now have the materials of the node that shows them");
            placed.materials.emplace_back();
            if (material != nullptr) placed.materials.back() = material_for(*material, mesh);
        }
        return placed;
    }

    std::uint32_t material_for(const Object& material, const FileMesh& mesh) {
        std::vector<Material>& list = builder_.scene().materials;
        const auto [entry, is_new] = materials_.try_emplace(&material, list.size());
        if (is_new) list.push_back(read_material(document_, material, mesh.uv_sets, textures_, source_));
        return entry->second;
    }

    const Document& document_;
    const Animations& animations_;
    const Hierarchy& hierarchy_;
    SourceFile& source_;
    Textures textures_;
    interchange::ModelBuilder& builder_;
    std::map<const Object*, FileMesh> meshes_;
    /// For each mesh, those of the first node that shows it.
    std::map<const Object*, std::vector<const Object*>> first_materials_;
    std::map<const Object*, std::uint32_t> materials_;
};

} // namespace
} // namespace fbx

Scene read_fbx(SourceFile& source) {
    const fbx::Document document{source.read()};
    const dmat4 frame = fbx::read_frame(document.settings(), source);
    fbx::name_what_is_left_out(document, source);
    const fbx::Animations animations{document, source};

    interchange::ModelBuilder builder{source, document.budget(), animations.takes(), frame};
    const fbx::Hierarchy hierarchy{document, animations, builder};
    fbx::note_corrections(document, hierarchy, source);
    fbx::add_cameras_and_lamps(document, animations, hierarchy, frame, builder, source);
    BitmapLoader bitmaps{source};
    fbx::SurfaceReader{document, animations, hierarchy, source, bitmaps, builder}.read();

    Scene scene = builder.finish();
    bitmaps.finish(scene);
    for (Material& material : scene.materials) infer_texture_parts(material);
    return scene;
}

} // namespace angara::engine
