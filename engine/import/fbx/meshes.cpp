#include "import/fbx/meshes.h"

#include <algorithm>

#include "import/fbx/smoothing.h"

namespace angara::engine::fbx {
namespace {

using interchange::ShapeBuilder;

/// Where in a mesh a corner lies.
struct Site {
    std::size_t corner = 0, face = 0, point = 0;
};

/// Values for a mesh's corners, faces or points: a `LayerElement`.
class Layer {
public:
    Layer() = default;

    Layer(const Document& document, const Record& element, const char* values, const char* indices, std::size_t width,
          std::size_t corner_count)
        : values_(document.reals(element[values])), width_(width) {
        if (element["ReferenceInformationType"].text() != "Direct") indices_ = document.integers(element[indices]);
        const std::string_view mapping = element["MappingInformationType"].text();
        // SketchUp says "ByPolygon" of indices for corners.
        if (mapping == "ByPolygonVertex" || (mapping == "ByPolygon" && indices_.size() == corner_count)) {
            key_ = &Site::corner;
        } else if (mapping == "ByPolygon") {
            key_ = &Site::face;
        } else if (mapping.starts_with("ByVert") || mapping == "ByControlPoint") {
            key_ = &Site::point;
        } else if (mapping != "AllSame") {
            values_.clear();
        }
    }

    /// Three numbers for each corner.
    explicit Layer(std::vector<double> values) : values_(std::move(values)), width_(3), key_(&Site::corner) {}

    bool empty() const { return values_.empty(); }

    /// Makes the last value serve all later sites, as exporters mean a list of materials that ends early.
    void repeat_last() { repeats_last_ = true; }

    /// Leaves `value` alone where the layer has none. Exporters mark that with an index of -1.
    template <typename Vector>
    void read(const Site& site, Vector& value) const {
        std::size_t place = key_ != nullptr ? site.*key_ : 0;
        if (!indices_.empty()) place = place < indices_.size() ? static_cast<std::uint32_t>(indices_[place]) : ~0U;
        if (repeats_last_ && !empty()) place = std::min(place, values_.size() / width_ - 1);
        if (place >= values_.size() / width_) return;
        for (int c = 0; c < Vector::length(); ++c) value[c] = values_[place * width_ + c];
    }

private:
    std::vector<double> values_;
    std::vector<std::int32_t> indices_;
    std::size_t width_ = 1;
    /// Null where one value serves all.
    std::size_t Site::*key_ = nullptr;
    bool repeats_last_ = false;
};

class MeshReader {
public:
    MeshReader(const Document& document, const Record& record, const std::string& name,
               const std::vector<double>& coordinates)
        : builder_(name, coordinates, document.budget()), indices_(document.integers(record["PolygonVertexIndex"])) {
        const std::size_t count = indices_.size();
        normals_ = {document, record["LayerElementNormal"], "Normals", "NormalsIndex", 3, count};
        if (normals_.empty()) {
            normals_ = Layer{smooth_normals(document, record, coordinates, indices_)};
            is_smoothed_ = !normals_.empty();
        }
        colors_ = {document, record["LayerElementColor"], "Colors", "ColorIndex", 4, count};
        slots_ = {document, record["LayerElementMaterial"], "Materials", "", 1, count};
        slots_.repeat_last();
        for (const Record& element : record.children) {
            if (element.name != "LayerElementUV") continue;
            Layer uvs{document, element, "UV", "UVIndex", 2, count};
            if (uvs.empty()) continue;
            mesh_.uv_sets.push_back(element["Name"].text());
            if (uvs_.size() < 2) uvs_.push_back(std::move(uvs));
        }
    }

    FileMesh read(SourceFile& source) {
        if (is_smoothed_) source.note_correction(1, "an FBX mesh without normals is now smooth where its file says");
        std::vector<ShapeBuilder::Corner> corners;
        for (Site site; site.corner < indices_.size(); ++site.corner) {
            // A face's last index is stored with its bits flipped.
            const std::int32_t index = indices_[site.corner];
            site.point = index < 0 ? ~index : index;
            corners.push_back(read_corner(site));
            if (index >= 0 && site.corner + 1 < indices_.size()) continue;
            if (corners.size() >= 3) {
                builder_.add_face(part_at(site), corners);
            } else {
                source.ignore("points and lines");
            }
            corners.clear();
            ++site.face;
        }
        mesh_.shape = std::make_shared<const interchange::Shape>(builder_.finish());
        return std::move(mesh_);
    }

private:
    ShapeBuilder::Corner read_corner(const Site& site) const {
        ShapeBuilder::Corner corner{static_cast<std::uint32_t>(site.point)};
        normals_.read(site, corner.normal);
        colors_.read(site, corner.color);
        for (std::size_t set = 0; set < uvs_.size(); ++set) uvs_[set].read(site, corner.uvs.at(set));
        return corner;
    }

    std::uint32_t part_at(const Site& site) {
        glm::vec<1, double> given{-1};
        slots_.read(site, given);
        if (given.x < 0) mesh_.has_unassigned_faces = true;
        const std::size_t slot = given.x > 0 && given.x < INT32_MAX ? static_cast<std::size_t>(given.x) : 0;
        const auto [part, is_new] = parts_.try_emplace(slot);
        if (is_new) {
            part->second = builder_.add_part({!normals_.empty(), !colors_.empty(), uvs_.size()});
            mesh_.slots.push_back(slot);
        }
        return part->second;
    }

    ShapeBuilder builder_;
    std::vector<std::int32_t> indices_;
    Layer normals_, colors_, slots_;
    std::vector<Layer> uvs_;
    /// By slot.
    std::map<std::size_t, std::uint32_t> parts_;
    bool is_smoothed_ = false;
    FileMesh mesh_;
};

} // namespace

FileMesh read_mesh(const Document& document, const Object& geometry, const std::string& name, SourceFile& source) {
    const Record& record = geometry.record;
    if (record["Smoothness"].integer(0, 0) > 0 && record["RenderDivisionLevels"].integer(0, 1) > 0)
        source.ignore("subdivision");
    return within(fmt::format("mesh \"{:.200}\"", name), [&] {
        return MeshReader{document, record, name, document.reals(record["Vertices"])}.read(source);
    });
}

} // namespace angara::engine::fbx
