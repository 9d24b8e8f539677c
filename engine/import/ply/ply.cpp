#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "import/bitmap_loader.h"
#include "import/classic_material.h"
#include "import/formats.h"
#include "import/model_frame.h"
#include "import/ply/elements.h"
#include "import/ply/extra_properties.h"
#include "import/ply/point_cloud.h"
#include "import/polygon_mesh.h"
#include "import/text_encoding.h"

namespace angara::engine {
namespace ply {
namespace {

using Names = std::initializer_list<std::string_view>;
using Corner = PolygonMesh::Corner;
constexpr std::uint32_t absent = PolygonMesh::absent;

/// The place in a row of the first property with one of these names.
std::optional<std::size_t> find(const Element& element, Names names, bool is_list = false) {
    for (std::size_t i = 0; i < element.properties.size(); ++i) {
        const Property& property = element.properties[i];
        if (property.is_list == is_list && std::ranges::count(names, property.name) > 0) return i;
    }
    return std::nullopt;
}

/// Up to three properties that make a vector. It is false unless the element has them all.
class Components {
public:
    Components(const Element& element, std::initializer_list<Names> components) {
        for (const Names names : components) {
            if (const auto place = find(element, names)) places_.push_back(*place);
        }
        if (places_.size() < components.size()) places_.clear();
        if (!places_.empty()) type_ = element.properties[places_[0]].type;
    }

    explicit operator bool() const { return !places_.empty(); }
    const std::vector<std::size_t>& places() const { return places_; }

    dvec3 of(const Row& row) const {
        dvec3 vector{0};
        for (std::size_t i = 0; i < places_.size(); ++i) vector[static_cast<int>(i)] = row[places_[i]][0];
        return vector;
    }

    vec3 color_of(const Row& row) const {
        if (type_ == Type::float32 || type_ == Type::float64) return of(row);
        return of(row) / (type_ == Type::uint16 ? 65535.0 : 255.0);
    }

private:
    std::vector<std::size_t> places_;
    Type type_ = Type::float32;
};

Components color_components(const Element& element) {
    return {element, {{"red", "diffuse_red", "r"}, {"green", "diffuse_green", "g"}, {"blue", "diffuse_blue", "b"}}};
}

class Reader {
public:
    Reader(std::string_view bytes, SourceFile& source) : file_(bytes), source_(source) {}

    Scene read() {
        const auto& elements = file_.elements();
        const auto vertices = std::ranges::find(elements, "vertex", &Element::name);
        if (vertices == elements.end()) fail(ErrorKind::input, "it has no vertex element");
        if (vertices->count >= absent) fail(ErrorKind::input, "its vertices are past the limit of 2^32");
        vertex_count_ = vertices->count;
        const auto has_faces = [](const Element& element) { return is_surface(element) && element.count > 0; };
        is_cloud_ = vertex_count_ > 0 && std::ranges::none_of(elements, has_faces);
        for (const Element& element : elements) {
            if (&element == &*vertices) {
                read_vertices(element);
            } else if (is_surface(element)) {
                read_faces(element);
            } else {
                if (element.name == "edge" && element.count > 0)
                    source_.ignore(is_cloud_ ? "lines" : "points and lines");
                for_each_row(element, [](const Row&) {});
            }
        }
        return to_scene();
    }

private:
    static bool is_surface(const Element& element) { return element.name == "face" || element.name == "tristrips"; }

    template <typename Visit>
    void for_each_row(const Element& element, const Visit& visit) {
        Row row;
        for (std::size_t i = 0; i < element.count; ++i) {
            try {
                file_.read_row(element, row);
                visit(row);
            } catch (const Error& error) {
                fail(error.kind(), "{} {} of {}: {}", element.name, i + 1, element.count, error.what());
            }
        }
    }

    void read_vertices(const Element& element) {
        const Components position{element, {{"x"}, {"y"}, {"z"}}};
        const Components normal{element, {{"nx", "normal_x"}, {"ny", "normal_y"}, {"nz", "normal_z"}}};
        const Components uv{element, {{"s", "u", "texture_s", "texture_u"}, {"t", "v", "texture_t", "texture_v"}}};
        const Components color = color_components(element);
        if (!position) fail(ErrorKind::input, "its vertices lack x, y or z");
        // Faces may have come first, with UVs and colours of their own.
        first_of_vertices_ = {0, uv ? static_cast<std::uint32_t>(mesh_.uvs.size()) : absent, normal ? 0 : absent,
                              color ? static_cast<std::uint32_t>(mesh_.colors.size()) : absent};
        std::set<std::size_t> used;
        for (const Components* known : {&position, &normal, &uv, &color})
            used.insert(known->places().begin(), known->places().end());
        ExtraProperties extras{element, used, source_};
        for_each_row(element, [&](const Row& row) {
            extras.add(row);
            mesh_.positions.push_back(position.of(row));
            if (normal) mesh_.normals.emplace_back(normal.of(row));
            if (uv) mesh_.uvs.emplace_back(uv.of(row));
            if (color) mesh_.colors.push_back(color.color_of(row));
        });
        mesh_.attributes = extras.finish();
    }

    Corner corner_at(double index) const {
        if (!(index >= 0 && index < static_cast<double>(vertex_count_)) || index != std::floor(index)) {
            fail(ErrorKind::input, "index {} is not one of its {} vertices", index, vertex_count_);
        }
        return {static_cast<std::uint32_t>(index)};
    }

    void read_faces(const Element& element) {
        const auto indices = find(element, {"vertex_indices", "vertex_index"}, true);
        const auto uvs = find(element, {"texcoord"}, true), texture = find(element, {"texnumber"});
        const Components color = color_components(element);
        if (!indices) fail(ErrorKind::input, "its faces lack vertex_indices");
        const bool is_strip = element.name == "tristrips";
        for_each_row(element, [&](const Row& row) {
            const std::vector<double>& list = row[*indices];
            if (is_strip) return add_strips(list);
            if (list.size() < 3) return source_.ignore("points and lines");
            const double number = texture ? row[*texture][0] : 0;
            const bool is_textured = number >= 0 && number < static_cast<double>(file_.textures().size());
            faces_[is_textured ? static_cast<int>(number) : -1].push_back(
                {mesh_.corners.size(), static_cast<std::uint32_t>(list.size())});
            if (color) mesh_.colors.push_back(color.color_of(row));
            for (std::size_t i = 0; i < list.size(); ++i) {
                Corner& corner = mesh_.corners.emplace_back(corner_at(list[i]));
                if (color) corner.color = mesh_.colors.size() - 1;
                if (!uvs || row[*uvs].size() != 2 * list.size()) continue;
                corner.uv = mesh_.uvs.size();
                mesh_.uvs.emplace_back(row[*uvs][2 * i], row[*uvs][2 * i + 1]);
            }
        });
    }

    /// An index of -1 starts another strip.
    void add_strips(const std::vector<double>& list) {
        for (std::size_t i = 0, start = 0; i < list.size(); ++i) {
            if (list[i] == -1) start = i + 1;
            if (i < start + 2) continue;
            const std::size_t odd = (i - start) % 2;
            faces_[file_.textures().empty() ? -1 : 0].push_back({mesh_.corners.size(), 3});
            for (const std::size_t place : {i - 2 + odd, i - 1 - odd, i})
                mesh_.corners.push_back(corner_at(list[place]));
        }
    }

    Scene to_scene() {
        const Corner& first = first_of_vertices_;
        for (Corner& corner : mesh_.corners) {
            if (first.normal != absent) corner.normal = corner.position;
            if (first.uv != absent && corner.uv == absent) corner.uv = first.uv + corner.position;
            // MeshLab writes white faces beside coloured vertices.
            if (first.color != absent) corner.color = first.color + corner.position;
        }
        normalise_colors(mesh_.colors);
        if (faces_.empty() && !is_cloud_) source_.warn("it has no faces");

        Scene scene;
        scene.nodes.push_back({.transform = unstated_frame(source_) * recentre_by_faces(mesh_, source_), .mesh = 0});
        Mesh& mesh = scene.meshes.emplace_back();
        if (is_cloud_) {
            mesh.parts.push_back({std::make_shared<const Geometry>(build_point_cloud(std::move(mesh_), source_))});
            return scene;
        }
        BitmapLoader bitmaps{source_};
        for (const auto& [texture, faces] : faces_) {
            const auto geometry = std::make_shared<Geometry>(build_geometry(mesh_, faces));
            MeshPart& part = mesh.parts.emplace_back(MeshPart{geometry});
            if (texture < 0 || geometry->uvs[0].empty()) continue;
            const std::string& name = file_.textures()[texture];
            const auto bitmap = bitmaps.from_file(name);
            if (!bitmap) continue;
            // A scan's vertex colours are the same picture again.
            geometry->colors = {};
            part.material = scene.materials.size();
            scene.materials.push_back(to_material({utf8_name(name), {vec3{1}, Texture{bitmap, true}}}));
        }
        bitmaps.finish(scene);
        return scene;
    }

    File file_;
    SourceFile& source_;
    PolygonMesh mesh_;
    std::size_t vertex_count_ = 0;
    bool is_cloud_ = false;
    /// Where the vertices' attributes start among the mesh's.
    Corner first_of_vertices_;
    /// By texture, or -1.
    std::map<int, std::vector<PolygonMesh::Face>> faces_;
};

} // namespace
} // namespace ply

Scene read_ply(SourceFile& source) {
    const std::string bytes = decode_text(source.read());
    return ply::Reader{bytes, source}.read();
}

} // namespace angara::engine
