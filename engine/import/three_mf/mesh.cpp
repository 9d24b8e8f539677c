#include "import/three_mf/mesh.h"

#include <algorithm>
#include <unordered_map>

#include "import/model_frame.h"
#include "import/polygon_mesh.h"

namespace angara::engine::three_mf {
namespace {

using Corner = PolygonMesh::Corner;
using Faces = std::vector<PolygonMesh::Face>;

/// What is made of each, with room for lists to grow.
constexpr std::size_t vertex_bytes = 64, triangle_bytes = 192;

class MeshReader {
public:
    MeshReader(const pugi::xml_node& object, const SlicerObject& slicing, const MeshContext& context)
        : object_(object), slicing_(slicing), context_(context), group_(index_of(object, "pid")),
          index_(index_of(object, "pindex")) {}

    PlacedMesh read() {
        const pugi::xml_node mesh = child_of(object_, "mesh");
        for (const pugi::xml_node& list : mesh) {
            const std::string_view kind = name_of(list);
            if (kind != "vertices" && kind != "triangles" && kind != "trianglesets" && !kind.empty())
                context_.source.ignore(fmt::format("a mesh's <{:.40}>", kind));
        }
        for (const pugi::xml_node& vertex : child_of(mesh, "vertices")) {
            if (name_of(vertex) != "vertex") continue;
            context_.package.reserve(vertex_bytes);
            mesh_.positions.emplace_back(required_number(vertex, "x"), required_number(vertex, "y"),
                                         required_number(vertex, "z"));
        }
        for (const pugi::xml_node& triangle : child_of(mesh, "triangles")) {
            if (name_of(triangle) == "triangle") add_triangle(triangle, volume_of(count_++));
        }
        return finish();
    }

private:
    SlicerVolume volume_of(std::size_t triangle) const {
        const auto after = std::ranges::upper_bound(slicing_.runs, triangle, {}, &SlicerVolume::first);
        if (after != slicing_.runs.begin() && triangle <= std::prev(after)->last) return *std::prev(after);
        return {.filament = slicing_.filament};
    }

    void add_triangle(const pugi::xml_node& triangle, const SlicerVolume& volume) {
        if (!volume.is_printed) return;
        context_.package.reserve(triangle_bytes);
        const std::array<const Property*, 3> properties = properties_of(triangle);
        const std::optional<std::uint32_t> look =
            properties[0] != nullptr ? properties[0]->look : look_of_filament(volume.filament);
        faces_[look].push_back({mesh_.corners.size(), 3});
        for (std::size_t i = 0; i < 3; ++i) {
            Corner corner = properties.at(i) != nullptr ? attributes_of(*properties.at(i)) : Corner{};
            corner.position = required_index(triangle, std::array{"v1", "v2", "v3"}.at(i));
            if (corner.position >= mesh_.positions.size())
                fail(ErrorKind::input, "index {} is past its {} vertices", corner.position, mesh_.positions.size());
            mesh_.corners.push_back(corner);
        }
        is_painted_ = is_painted_ || text_of(triangle, "paint_color") || text_of(triangle, "mmu_segmentation");
    }

    /// For each corner; all null or none. Those of a triangle override its object's (3MF core, 4.1.4.1).
    std::array<const Property*, 3> properties_of(const pugi::xml_node& triangle) {
        const std::optional<std::uint32_t> own_group = index_of(triangle, "pid"), first = index_of(triangle, "p1");
        const std::optional<std::uint32_t> group = first && own_group ? own_group : group_;
        if (!group) return {};
        const auto find = [&](std::uint32_t index) { return context_.properties.find(*group, index); };
        const Property* property = find(first.value_or(index_.value_or(0)));
        std::array<const Property*, 3> properties{property, property, property};
        if (property == nullptr || context_.properties.is_base_group(*group)) return properties;
        was_misread_ = true;
        for (std::size_t i = 1; first && i < 3; ++i) {
            const std::optional<std::uint32_t> index = index_of(triangle, i == 1 ? "p2" : "p3");
            if (const Property* own = index ? find(*index) : nullptr) properties.at(i) = own;
        }
        return properties;
    }

    std::optional<std::uint32_t> look_of_filament(std::uint32_t filament) {
        const auto [entry, is_new] = filament_looks_.try_emplace(filament);
        if (!is_new) return entry->second;
        if (const auto look = context_.project.look_of(filament)) entry->second = context_.palette.add(*look);
        was_misread_ = was_misread_ || entry->second || context_.properties.has_base_materials();
        return entry->second;
    }

    /// A corner with the property's colour and UV.
    Corner attributes_of(const Property& property) {
        if (!property.color && !property.uv) return {};
        const auto [entry, is_new] = attributes_.try_emplace(&property);
        if (is_new && property.color) {
            entry->second.color = mesh_.colors.size();
            mesh_.colors.push_back(*property.color);
        }
        if (is_new && property.uv) {
            entry->second.uv = mesh_.uvs.size();
            mesh_.uvs.push_back(*property.uv);
        }
        return entry->second;
    }

    /// With the file's own vertices in their order, as programs that give each a value need them.
    Geometry plain_geometry() const {
        Geometry geometry{.positions = {mesh_.positions.begin(), mesh_.positions.end()}};
        const std::vector<Corner>& corners = mesh_.corners;
        for (std::size_t i = 0; i < corners.size(); i += 3)
            geometry.triangles.emplace_back(corners[i].position, corners[i + 1].position, corners[i + 2].position);
        return geometry;
    }

    PlacedMesh finish() {
        PlacedMesh placed{{std::to_string(required_index(object_, "id"))}, recentre(mesh_)};
        const bool is_plain = faces_.size() == 1 && attributes_.empty() && mesh_.corners.size() == 3 * count_;
        for (const auto& [look, faces] : faces_) {
            placed.mesh.parts.push_back(
                {std::make_shared<Geometry>(is_plain ? plain_geometry() : build_geometry(mesh_, faces))});
            if (!look) continue;
            placed.mesh.parts.back().material = context_.palette.material(*look);
            const float alpha = context_.palette.look(*look).color.a;
            was_misread_ = was_misread_ || (alpha > 0 && alpha < 1);
        }
        SourceFile& source = context_.source;
        if (is_painted_) source.ignore("colours that were painted on in a slicer");
        if (placed.transform != dmat4{1}) note_recentring(source);
        if (was_misread_ || (!is_plain && count_ > 0)) note_misreading(source);
        return placed;
    }

    pugi::xml_node object_;
    const SlicerObject& slicing_;
    const MeshContext& context_;
    /// The object's own property.
    std::optional<std::uint32_t> group_, index_;
    PolygonMesh mesh_;
    /// By their look.
    std::map<std::optional<std::uint32_t>, Faces> faces_;
    std::unordered_map<const Property*, Corner> attributes_;
    std::map<std::uint32_t, std::optional<std::uint32_t>> filament_looks_;
    /// Of the file's triangles, with those that are left out.
    std::size_t count_ = 0;
    bool is_painted_ = false;
    /// By releases that gave each object one opaque base material, if the file had any.
    bool was_misread_ = false;
};

} // namespace

PlacedMesh read_mesh(const pugi::xml_node& object, const SlicerObject& slicing, const MeshContext& context) {
    return MeshReader{object, slicing, context}.read();
}

void note_misreading(const SourceFile& source) {
    source.note_correction(1, "a 3MF file's colours and modifiers are now read as it means them");
}

} // namespace angara::engine::three_mf
