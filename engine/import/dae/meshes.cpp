#include "import/dae/meshes.h"

#include <algorithm>
#include <utility>

namespace angara::engine::dae {
namespace {

using interchange::ShapeBuilder;
using Corners = std::vector<ShapeBuilder::Corner>;

/// What the indices in a `<p>` mean.
class Inputs {
public:
    Inputs(const Document& document, const Element& primitives) : document_(document), mesh_(primitives.parent()) {
        for (const Element& input : primitives.children("input")) {
            const std::size_t offset = input.attribute("offset").as_uint();
            stride_ = std::max(stride_, offset + 1);
            if (attribute_of(input, "semantic") != "VERTEX") {
                add(input, offset);
                continue;
            }
            point_offset_ = offset;
            for (const Element& shared : mesh_.child("vertices").children("input")) add(shared, offset);
        }
    }

    ShapeBuilder::Layers layers() const { return {normals_.table != nullptr, colors_.table != nullptr, uvs_.size()}; }
    const std::vector<std::uint32_t>& uv_sets() const { return uv_sets_; }

    void append_corners(const Element& list, Corners& corners) const {
        const std::vector<std::uint32_t> indices = document_.indices(list);
        document_.budget().reserve(indices.size() / stride_, sizeof(ShapeBuilder::Corner));
        for (std::size_t start = 0; start + stride_ <= indices.size(); start += stride_) {
            const std::uint32_t* row = &indices[start];
            ShapeBuilder::Corner& corner = corners.emplace_back(ShapeBuilder::Corner{row[point_offset_]});
            normals_.read(row, corner.normal);
            colors_.read(row, corner.color);
            for (std::size_t set = 0; set < uvs_.size(); ++set) uvs_[set].read(row, corner.uvs.at(set));
        }
    }

private:
    struct Input {
        const Table* table = nullptr;
        std::size_t offset = 0;

        /// Leaves `value` alone where the index is out of range.
        template <typename Vector>
        void read(const std::uint32_t* indices, Vector& value) const {
            if (table == nullptr || indices[offset] >= table->rows) return;
            for (int c = 0; c < Vector::length() && std::cmp_less(c, table->width); ++c)
                value[c] = static_cast<float>(table->numbers[indices[offset] * table->width + c]);
        }
    };

    void add(const Element& input, std::size_t offset) {
        document_.budget().reserve(1, sizeof(Input));
        const std::string_view semantic = attribute_of(input, "semantic");
        const auto read = [&] { return Input{&document_.table(input, mesh_), offset}; };
        if (semantic == "NORMAL" && normals_.table == nullptr) normals_ = read();
        if (semantic == "COLOR" && colors_.table == nullptr) colors_ = read();
        if (semantic != "TEXCOORD") return;
        uv_sets_.push_back(input.attribute("set").as_uint());
        if (uvs_.size() < 2) uvs_.push_back(read());
    }

    const Document& document_;
    Element mesh_;
    std::size_t stride_ = 1, point_offset_ = 0;
    Input normals_, colors_;
    std::vector<Input> uvs_;
    std::vector<std::uint32_t> uv_sets_;
};

/// Adds the faces of one `<triangles>`, `<polylist>`, `<polygons>`, `<trifans>` or `<tristrips>`.
class FaceReader {
public:
    FaceReader(const Document& document, const Inputs& inputs, ShapeBuilder& builder)
        : document_(document), inputs_(inputs), builder_(builder), part_(builder.add_part(inputs.layers())) {}

    void read(const Element& primitives) {
        const std::string_view tag = tag_of(primitives);
        Corners corners;
        if (tag == "triangles" || tag == "polylist") {
            for (const Element& list : primitives.children("p")) inputs_.append_corners(list, corners);
            return add_list(corners, tag == "polylist" ? document_.indices(primitives.child("vcount"))
                                                       : std::vector<std::uint32_t>(corners.size() / 3, 3));
        }
        for (const Element& child : primitives.children()) {
            if (tag_of(child) == "ph") add_with_holes(child);
            if (tag_of(child) != "p") continue;
            corners.clear();
            inputs_.append_corners(child, corners);
            if (tag == "polygons") {
                add(corners);
            } else {
                add_run(corners, tag == "trifans");
            }
        }
    }

private:
    void add(std::span<const ShapeBuilder::Corner> corners, std::span<const std::size_t> hole_starts = {}) {
        if ((hole_starts.empty() ? corners.size() : hole_starts[0]) < 3)
            return document_.source().ignore("points and lines");
        builder_.add_face(part_, corners, hole_starts);
    }

    void add_list(std::span<const ShapeBuilder::Corner> corners, const std::vector<std::uint32_t>& sizes) {
        for (const std::uint32_t size : sizes) {
            if (size > corners.size()) fail(ErrorKind::input, "<vcount> counts more corners than <p> has");
            add(corners.first(size));
            corners = corners.subspan(size);
        }
    }

    void add_with_holes(const Element& face) {
        Corners corners;
        inputs_.append_corners(face.child("p"), corners);
        std::vector<std::size_t> hole_starts;
        for (const Element& hole : face.children("h")) {
            const std::size_t start = corners.size();
            inputs_.append_corners(hole, corners);
            if (corners.size() > start) hole_starts.push_back(start);
        }
        add(corners, hole_starts);
    }

    /// A fan or a strip, in which every other triangle runs backwards.
    void add_run(const Corners& corners, bool is_fan) {
        for (std::size_t i = 2; i < corners.size(); ++i) {
            std::array triangle{corners[is_fan ? 0 : i - 2], corners[i - 1], corners[i]};
            if (!is_fan && i % 2 == 1) std::swap(triangle[0], triangle[1]);
            add(triangle);
        }
    }

    const Document& document_;
    const Inputs& inputs_;
    ShapeBuilder& builder_;
    std::uint32_t part_;
};

FileMesh read_faces(const Document& document, const Element& geometry) {
    constexpr std::array<std::string_view, 5> faces{"triangles", "polylist", "polygons", "trifans", "tristrips"};
    ShapeBuilder builder{name_of(geometry), read_points(document, geometry), document.budget()};
    FileMesh mesh;
    for (const Element& primitives : geometry.child("mesh").children()) {
        if (tag_of(primitives).starts_with("line")) document.source().ignore("points and lines");
        // Exporters leave empty lists behind, whose sources need not exist.
        if (std::ranges::count(faces, tag_of(primitives)) == 0 || !(primitives.child("p") || primitives.child("ph")))
            continue;
        const Inputs inputs{document, primitives};
        FaceReader{document, inputs, builder}.read(primitives);
        mesh.parts.push_back({attribute_of(primitives, "material"), inputs.uv_sets()});
    }
    mesh.shape = std::make_shared<const interchange::Shape>(builder.finish());
    return mesh;
}

} // namespace

std::vector<double> read_points(const Document& document, const Element& geometry) {
    const Element mesh = geometry.child("mesh");
    const Table& table = document.table(mesh.child("vertices"), "POSITION", mesh);
    document.budget().reserve(table.rows, sizeof(dvec3));
    std::vector<double> points(3 * table.rows);
    for (std::size_t row = 0; row < table.rows; ++row)
        std::copy_n(&table.numbers[row * table.width], std::min<std::size_t>(table.width, 3), &points[3 * row]);
    return points;
}

FileMesh read_mesh(const Document& document, const Element& geometry) {
    if (geometry.child("spline") || geometry.child("brep")) document.source().ignore("splines and B-reps");
    return within(fmt::format("mesh \"{:.200}\"", name_of(geometry)), [&] { return read_faces(document, geometry); });
}

} // namespace angara::engine::dae
