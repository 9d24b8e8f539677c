// 3MF's core, with its extensions for materials and for production.
#include <algorithm>
#include <array>
#include <cmath>

#include "import/formats.h"
#include "import/model_frame.h"
#include "import/text_encoding.h"
#include "import/three_mf/mesh.h"

namespace angara::engine {
namespace three_mf {
namespace {

constexpr std::size_t deepest_nesting = 100;
/// With its path, and its place in the renderer.
constexpr std::size_t node_bytes = 1024, placed_part_bytes = 128;

/// In metres; nothing where the model states none.
std::optional<double> read_unit(const pugi::xml_node& model) {
    const std::optional<std::string_view> unit = text_of(model, "unit");
    if (!unit) return std::nullopt;
    constexpr std::array<std::pair<std::string_view, double>, 6> units{{{"micron", 1e-6},
                                                                        {"millimeter", 1e-3},
                                                                        {"centimeter", 0.01},
                                                                        {"inch", 0.0254},
                                                                        {"foot", 0.3048},
                                                                        {"meter", 1}}};
    for (const auto& [name, metres] : units) {
        if (name == *unit) return metres;
    }
    fail(ErrorKind::input, "\"{}\" is not a unit of 3MF", utf8_name(unit->substr(0, 40)));
}

/// 3MF lists the three axes and then the origin.
dmat4 read_transform(const pugi::xml_node& element) {
    const std::vector<std::string_view> words = words_of(element, "transform");
    if (!words.empty() && words.size() != 12)
        fail(ErrorKind::input, "the transform of a <{}> has {} numbers, not 12", name_of(element), words.size());
    dmat4 transform{1};
    for (int i = 0; i < std::ssize(words); ++i) transform[i / 3][i % 3] = parse_local_number(words[i]);
    return transform;
}

/// An <item> or a <component>.
struct Reference {
    /// The key of its model part.
    std::string part;
    std::uint32_t id = 0;
    dmat4 transform{1};
};

/// The references among the children of `list`, which lies in `part`.
std::vector<Reference> read_references(const pugi::xml_node& list, std::string_view kind, const std::string& part) {
    std::vector<Reference> references;
    for (const pugi::xml_node& element : list) {
        if (name_of(element) != kind) continue;
        const std::optional<std::string_view> path = text_of(element, "path");
        references.push_back(
            {path ? Package::key_of(*path) : part, required_index(element, "objectid"), read_transform(element)});
    }
    return references;
}

class Reader {
public:
    explicit Reader(SourceFile& source)
        : source_(source), package_(source.read()), palette_(package_, source, scene_),
          root_(Package::key_of(package_.root_model())), project_(package_, source) {}

    Scene read() {
        const pugi::xml_node model = part_of(root_).model;
        // Z is up in 3MF, and the default unit is the millimetre.
        const std::optional<double> unit = read_unit(model);
        const double s = unit.value_or(source_.options().scale ? 1 : 0.001);
        const dmat4 frame =
            unstated_frame(source_, {true, unit.has_value()}) * dmat4{glm::dmat3{s, 0, 0, 0, 0, -s, 0, s, 0}};
        for (const Reference& item : read_references(child_of(model, "build"), "item", root_))
            place(item, std::nullopt, frame, 1);
        palette_.finish();
        if (scene_.meshes.empty()) source_.warn("it has no faces");
        return std::move(scene_);
    }

private:
    struct StoredMesh {
        std::optional<std::uint32_t> index;
        dmat4 transform{1};
    };

    /// All that its placements need is read once.
    struct Object {
        pugi::xml_node element;
        bool is_read = false, is_tool = false, is_being_placed = false;
        std::vector<Reference> components;
        /// By the filament that it is printed in.
        std::map<std::uint32_t, StoredMesh> meshes;
    };

    struct Part {
        pugi::xml_node model;
        Properties properties;
        std::map<std::uint32_t, Object> objects;
    };

    Part& part_of(const std::string& key) {
        if (const auto known = parts_.find(key); known != parts_.end()) return known->second;
        const pugi::xml_node model = package_.xml(key), resources = child_of(model, "resources");
        if (name_of(model) != "model") fail(ErrorKind::input, "its part \"{}\" is no model", key);
        Part part{model, {resources, package_, palette_, source_}};
        for (const pugi::xml_node& element : resources) {
            if (name_of(element) == "object") part.objects.emplace(required_index(element, "id"), Object{element});
        }
        return parts_.emplace(key, std::move(part)).first->second;
    }

    void read_object(Object& object, const std::string& part) {
        object.is_read = true;
        object.is_tool = text_of(object.element, "type") == "other";
        object.components = read_references(child_of(object.element, "components"), "component", part);
        for (const pugi::xml_node& content : object.element) {
            const std::string_view kind = name_of(content);
            if (kind != "mesh" && kind != "components" && kind != "metadatagroup" && !kind.empty())
                source_.ignore(fmt::format("an object's <{:.40}>", kind));
        }
    }

    const StoredMesh& mesh_of(Object& object, const Part& part, const SlicerObject& slicing) {
        if (const auto known = object.meshes.find(slicing.filament); known != object.meshes.end()) return known->second;
        PlacedMesh placed =
            read_mesh(object.element, slicing, {package_, palette_, part.properties, project_, source_});
        StoredMesh& stored = object.meshes[slicing.filament];
        if (placed.mesh.parts.empty()) return stored;
        stored = {scene_.meshes.size(), placed.transform};
        scene_.meshes.push_back(std::move(placed.mesh));
        return stored;
    }

    /// Adds a node for the object, with those of its components. `space` leads from the reference's to the parent's.
    void place(const Reference& reference, std::optional<std::uint32_t> parent, const dmat4& space,
               std::uint32_t filament) {
        package_.reserve(node_bytes + reference.part.size());
        Part& part = part_of(reference.part);
        const auto found = part.objects.find(reference.id);
        if (found == part.objects.end()) {
            source_.warn(fmt::format("there is no object {} in its part \"{}\"", reference.id, reference.part));
            return;
        }
        Object& object = found->second;
        if (object.is_being_placed) fail(ErrorKind::input, "object {} is a component of itself", reference.id);
        if (depth_ == deepest_nesting) fail(ErrorKind::input, "its components nest more than {} deep", deepest_nesting);
        const std::string label = fmt::format("object {}", reference.id);
        if (!object.is_read) within(label, [&] { read_object(object, reference.part); });
        // A slicer's modifier. One that is built by itself is meant to be seen.
        if (object.is_tool && parent) return note_misreading(source_);

        const SlicerObject* listed = reference.part == root_ ? project_.find(reference.id) : nullptr;
        const SlicerObject unlisted{filament};
        const SlicerObject& slicing = listed != nullptr ? *listed : unlisted;
        const StoredMesh mesh = within(label, [&] { return mesh_of(object, part, slicing); });
        if (mesh.index) package_.reserve(placed_part_bytes * scene_.meshes[*mesh.index].parts.size());
        const auto node = static_cast<std::uint32_t>(scene_.nodes.size());
        scene_.nodes.push_back(
            {fmt::format("Object_{}", reference.id), parent, space * reference.transform * mesh.transform, mesh.index});

        object.is_being_placed = true;
        ++depth_;
        for (const Reference& component : object.components) {
            const auto own = slicing.components.find(component.id);
            const SlicerVolume volume =
                own != slicing.components.end() ? own->second : SlicerVolume{.filament = slicing.filament};
            if (volume.is_printed) {
                place(component, node, glm::inverse(mesh.transform), volume.filament);
            } else {
                package_.reserve(placed_part_bytes);
                note_misreading(source_);
            }
        }
        --depth_;
        object.is_being_placed = false;
    }

    SourceFile& source_;
    Scene scene_;
    Package package_;
    Palette palette_;
    /// The key of the part with the build.
    std::string root_;
    Project project_;
    std::map<std::string, Part> parts_;
    std::size_t depth_ = 0;
};

} // namespace
} // namespace three_mf

Scene read_3mf(SourceFile& source) { return three_mf::Reader{source}.read(); }

} // namespace angara::engine
