// Assimp reads a DAE file's materials and lamps; see looks.h. The rest is read here, since Assimp rounds coordinates to
// floats, refuses faces with holes, misreads most cameras, and ties joints and cameras to nodes by their names.
#include <algorithm>
#include <cmath>
#include <deque>

#include "import/dae/cameras.h"
#include "import/dae/controllers.h"
#include "import/dae/looks.h"
#include "import/dae/transforms.h"
#include "import/formats.h"
#include "import/interchange/model_builder.h"
#include "import/interchange/node_pose.h"
#include "import/model_frame.h"
#include "import/text_encoding.h"

namespace angara::engine {
namespace dae {
namespace {

using interchange::ModelBuilder;

/// To metres with Y up.
dmat4 read_frame(const Document& document) {
    const Element asset = document.root().child("asset");
    const std::string_view up = asset.child_value("up_axis"),
                           unit = trimmed(attribute_of(asset.child("unit"), "meter"));
    const double metres = unit.empty() ? 1 : within("its unit", [&] { return parse_local_number(unit); });
    if (!(metres > 1e-30 && metres < 1e30)) fail(ErrorKind::input, "its unit, {} m, is not valid", metres);
    glm::dmat3 axes{1};
    if (up == "X_UP") axes = {0, 1, 0, -1, 0, 0, 0, 0, 1};
    if (up == "Z_UP") axes = {1, 0, 0, 0, 0, -1, 0, 1, 0};
    return unstated_frame(document.source(), {!up.empty(), !asset.child("unit").empty()}) * dmat4{metres * axes};
}

Element find_scene(const Document& document) {
    const Element root = document.root(), chosen = root.child("scene").child("instance_visual_scene");
    const Element scene = document.find("visual_scene", attribute_of(chosen, "url"));
    return scene ? scene : root.child("library_visual_scenes").child("visual_scene");
}

/// The exporters for Maya and 3ds Max add it to a node.
Element visibility_of(const Element& node) {
    for (const Element& extra : node.children("extra")) {
        for (const Element& technique : extra.children("technique")) {
            if (const Element given = technique.child("visibility")) return given;
        }
    }
    return {};
}

class SceneReader {
public:
    explicit SceneReader(const Document& document)
        : document_(document), frame_(read_frame(document)), animations_(document), controllers_(document, animations_),
          builder_(document.source(), document.budget(), animations_.takes(), frame_),
          looks_(document, builder_.scene().materials) {}

    Scene read() {
        add_children(find_scene(document_), nullptr);
        // A skin's joints may come after it.
        for (const PlacedNode& node : nodes_) mark_joints(node);
        for (const PlacedNode& node : nodes_) add_shapes(node);
        animations_.name_unused();
        Scene scene = builder_.finish();
        looks_.finish(scene);
        return scene;
    }

private:
    /// A `<node>` is placed once more for each instance of it, or of one around it.
    struct PlacedNode {
        Element element;
        const PlacedNode* parent = nullptr;
        std::uint32_t index = 0;
        /// How many times it was placed before.
        std::size_t copy = 0;
        std::optional<Varying<std::vector<double>>> visibility;
    };

    void add_children(const Element& element, const PlacedNode* parent) {
        for (const Element& child : element.children("node")) add_node(child, parent);
        for (const Element& instance : element.children("instance_node")) {
            if (const Element child = document_.follow(instance, "url", "node")) add_node(child, parent);
        }
    }

    static void check_ancestry(const Element& element, const PlacedNode* parent) {
        std::size_t depth = 0;
        for (const PlacedNode* above = parent; above != nullptr; above = above->parent, ++depth) {
            if (above->element == element)
                fail(ErrorKind::input, "it is damaged: node \"{:.200}\" holds an instance of itself", name_of(element));
        }
        if (depth == ModelBuilder::deepest_nesting) fail(ErrorKind::input, "its nodes nest more than {} deep", depth);
    }

    NodePose to_pose(const dmat4& matrix) const {
        const NodePose pose = interchange::decompose(matrix);
        const dmat4 kept = pose.matrix();
        for (int c = 0; c < 3; ++c) {
            if (glm::distance(kept[c], matrix[c]) > 1e-2 * glm::length(matrix[c]))
                document_.source().ignore("shear in animations");
        }
        return pose;
    }

    /// Scene files and IDs know nodes by these names, which Assimp gave them, so this rule must not change.
    std::string node_name(const Element& element) {
        if (!attribute_of(element, "name").empty()) return name_of(element);
        return fmt::format("$ColladaAutoName$_{}", unnamed_nodes_++);
    }

    void add_node(const Element& element, const PlacedNode* parent) {
        check_ancestry(element, parent);
        const Varying<dmat4> transform = read_transform(document_, animations_, element);
        const auto pose_at = [&](const Moment& moment) { return to_pose(transform.at(moment)); };
        const dmat4 at_rest = transform.at({});
        if (glm::length(dvec3{at_rest[3]}) > interchange::far_in_units) note_recentring(document_.source());
        const std::uint32_t index =
            builder_.add_node(node_name(element), parent != nullptr ? std::optional{parent->index} : std::nullopt,
                              at_rest, {pose_at, transform.drivers});
        std::vector<std::uint32_t>& copies = copies_[element];
        PlacedNode& node = nodes_.emplace_back(PlacedNode{element, parent, index, copies.size()});
        copies.push_back(index);
        if (const Element given = visibility_of(element)) node.visibility = read_visibility(given);
        add_cameras_and_lamps(node);
        add_children(element, &node);
    }

    Varying<std::vector<double>> read_visibility(const Element& given) {
        const std::string_view word = given.child_value();
        if (to_number(word)) return animations_.numbers(given);
        return interchange::constant(std::vector{word == "false" ? 0.0 : 1.0});
    }

    /// A hidden node hides those below it.
    static Varying<bool> is_visible(const PlacedNode& node) {
        std::vector<const Varying<std::vector<double>>*> switches;
        interchange::Drivers drivers;
        for (const PlacedNode* above = &node; above != nullptr; above = above->parent) {
            if (above->visibility) interchange::merge(drivers, switches.emplace_back(&*above->visibility)->drivers);
        }
        const auto at = [switches](const Moment& moment) {
            return std::ranges::all_of(switches, [&](const auto* on) { return on->at(moment).at(0) > 0; });
        };
        return {at, drivers};
    }

    /// Both face down their node's -Z, as Angara's do.
    void add_cameras_and_lamps(const PlacedNode& node) {
        const auto add_holder = [&] {
            return builder_.add_node(builder_.scene().nodes[node.index].name, node.index, dmat4{1});
        };
        for (const Element& instance : node.element.children("instance_camera")) {
            if (const Element camera = document_.follow(instance, "url", "camera"))
                builder_.set_camera(add_holder(), read_camera(document_, animations_, camera, glm::length(frame_[0])));
        }
        for (const Element& instance : node.element.children("instance_light")) {
            const Element light = document_.follow(instance, "url", "light");
            if (const std::optional<Light> lamp = light ? looks_.lamp(light) : std::nullopt)
                builder_.set_lamp(add_holder(), interchange::constant(*lamp), is_visible(node));
        }
    }

    /// Each copy of a character follows its own copy of the skeleton, where there is one.
    std::optional<std::uint32_t> joint_for(const PlacedNode& node, const Element& joint) const {
        const auto found = copies_.find(joint);
        if (found == copies_.end()) return std::nullopt;
        return found->second[node.copy < found->second.size() ? node.copy : 0];
    }

    void mark_joints(const PlacedNode& node) {
        for (const Element& instance : node.element.children("instance_controller")) {
            for (const Element& joint : controllers_.find_joints(instance, controllers_.follow(instance).skin)) {
                if (const auto index = joint_for(node, joint)) builder_.mark_as_joint(*index);
            }
        }
    }

    void add_shapes(const PlacedNode& node) {
        std::vector<interchange::PlacedShape> shapes;
        for (const Element& instance : node.element.children()) {
            if (tag_of(instance) != "instance_geometry" && tag_of(instance) != "instance_controller") continue;
            const Controlled controlled = controllers_.follow(instance);
            if (!controlled.geometry) continue;
            FileMesh& mesh = meshes_[controlled.geometry];
            if (!mesh.shape) mesh = read_mesh(document_, controlled.geometry);
            const auto scene_node = [&](const Element& joint) { return joint_for(node, joint); };
            shapes.push_back({mesh.shape,
                              {},
                              controllers_.bind_shape(controlled.skin),
                              controllers_.read(instance, controlled, scene_node)});
            if (shapes.back().transform != dmat4{1})
                document_.source().note_correction(1, "a DAE skin now starts from its bind shape");
            document_.budget().reserve(mesh.parts.size(), sizeof(MeshPart));
            for (const FileMesh::Part& part : mesh.parts)
                shapes.back().materials.push_back(looks_.material_for(instance, part));
        }
        if (!shapes.empty()) builder_.set_shapes(node.index, std::move(shapes), is_visible(node));
    }

    const Document& document_;
    dmat4 frame_;
    Animations animations_;
    Controllers controllers_;
    ModelBuilder builder_;
    Looks looks_;
    std::deque<PlacedNode> nodes_;
    std::size_t unnamed_nodes_ = 0;
    /// For each `<node>`, its places in the scene.
    std::map<Element, std::vector<std::uint32_t>> copies_;
    std::map<Element, FileMesh> meshes_;
};

} // namespace
} // namespace dae

Scene read_dae(SourceFile& source) {
    const dae::Document document{source};
    return dae::SceneReader{document}.read();
}

} // namespace angara::engine
