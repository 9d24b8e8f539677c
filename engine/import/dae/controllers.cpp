#include "import/dae/controllers.h"

#include <algorithm>
#include <cmath>

#include "import/dae/matrix.h"
#include "import/dae/meshes.h"
#include "import/text_encoding.h"

namespace angara::engine::dae {
namespace {

using interchange::Deformation;
using interchange::Skin;

void check_finite(const std::vector<double>& numbers, std::string_view what) {
    if (!std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); }))
        fail(ErrorKind::input, "{} are not all finite", what);
}

} // namespace

Controllers::Controllers(const Document& document, Animations& animations)
    : document_(document), animations_(animations) {
    for_each_below(document.root(), [&](const Element& element) {
        if (tag_of(element) == "morph")
            morphs_.try_emplace(document.find("geometry", attribute_of(element, "source")), element);
        if (tag_of(element) != "node") return;
        by_sid_.try_emplace(attribute_of(element, "sid"), element);
        by_name_.try_emplace(attribute_of(element, "name"), element);
    });
}

Controlled Controllers::follow(const Element& instance) const {
    Controlled found;
    if (tag_of(instance) == "instance_geometry") {
        found.geometry = document_.follow(instance, "url", "geometry");
    } else {
        // A skin may lie on a morph.
        Element controller = document_.follow(instance, "url", "controller");
        if ((found.skin = controller.child("skin"))) {
            const std::string_view below = attribute_of(found.skin, "source");
            controller = document_.find("geometry", below) ? Element{} : document_.find("controller", below);
        }
        found.morph = controller.child("morph");
        if (const Element last = found.morph ? found.morph : found.skin)
            found.geometry = document_.follow(last, "source", "geometry");
    }
    // Blender writes a morph, and then shows its geometry directly.
    if (!found.morph && found.geometry && morphs_.contains(found.geometry)) found.morph = morphs_.at(found.geometry);
    return found;
}

dmat4 Controllers::bind_shape(const Element& skin) const {
    const std::vector<double> numbers = document_.reals(skin.child("bind_shape_matrix"));
    return numbers.size() >= 16 ? to_matrix(numbers.data()) : dmat4{1};
}

std::vector<Element> Controllers::find_joints(const Element& instance, const Element& skin) const {
    // Two characters' joints may have the same scoped IDs, so the instance says where to look.
    std::map<std::string_view, Element> own;
    const auto add = [&](const Element& element) {
        document_.budget().reserve(1, sizeof(Element));
        if (tag_of(element) == "node") own.try_emplace(attribute_of(element, "sid"), element);
    };
    for (const Element& skeleton : instance.children("skeleton")) {
        const Element top = document_.find("node", skeleton.child_value());
        add(top);
        for_each_below(top, add);
    }
    const Element list = skin.child("joints");
    const std::string_view source = attribute_of(list.find_child_by_attribute("input", "semantic", "JOINT"), "source");
    const bool has_ids = !document_.find("source", source, skin).child("IDREF_array").empty();
    std::vector<Element> joints;
    for (const std::string_view name : document_.table(list, "JOINT", skin).names) {
        document_.budget().reserve(1, sizeof(Joint));
        const auto in = [&](const auto& map) { return map.contains(name) ? map.at(name) : Element{}; };
        const Element by_id = document_.find("node", name);
        const std::array guesses{has_ids ? by_id : Element{}, in(own), in(by_sid_), by_id, in(by_name_)};
        const auto* found = std::ranges::find_if(guesses, [](const Element& guess) { return !guess.empty(); });
        joints.push_back(found != guesses.end() ? *found : Element{});
    }
    return joints;
}

Skin Controllers::read_skin(const Element& skin, const std::vector<std::optional<std::uint32_t>>& nodes) const {
    const std::vector<double>& matrices = document_.table(skin.child("joints"), "INV_BIND_MATRIX", skin).numbers;
    if (matrices.size() < 16 * nodes.size())
        fail(ErrorKind::input, "a skin has {} matrices for {} joints", matrices.size() / 16, nodes.size());
    check_finite(matrices, "a skin's matrices");
    const dmat4 shape = bind_shape(skin);
    Skin result;
    std::vector<std::optional<std::uint32_t>> places;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        places.emplace_back();
        if (const std::optional<std::uint32_t> node = nodes[i]) {
            places.back() = result.joints.size();
            result.joints.push_back({*node, to_matrix(&matrices[16 * i]) * shape});
        }
    }

    const Element list = skin.child("vertex_weights");
    const auto offset_of = [&](const char* semantic) -> std::size_t {
        return list.find_child_by_attribute("input", "semantic", semantic).attribute("offset").as_uint();
    };
    const std::size_t joint_offset = offset_of("JOINT"), weight_offset = offset_of("WEIGHT");
    const std::size_t stride = std::max(joint_offset, weight_offset) + 1;
    const std::vector<double>& weights = document_.table(list, "WEIGHT", skin).numbers;
    const std::vector<std::uint32_t> counts = document_.indices(list.child("vcount")),
                                     pairs = document_.indices(list.child("v"));
    std::size_t start = 0;
    for (std::uint32_t point = 0; point < counts.size(); ++point) {
        for (std::uint32_t i = 0; i < counts[point]; ++i, start += stride) {
            if (start + stride > pairs.size()) fail(ErrorKind::input, "a skin's <vcount> counts more than its <v> has");
            const std::uint32_t joint = pairs[start + joint_offset], weight = pairs[start + weight_offset];
            const std::optional<std::uint32_t> place = joint < places.size() ? places[joint] : std::nullopt;
            if (place && weight < weights.size())
                result.weights.push_back({point, *place, static_cast<float>(weights[weight])});
        }
    }
    return result;
}

void Controllers::read_morph(const Controlled& controlled, Deformation& deformation) {
    const Element morph = controlled.morph, list = morph.child("targets");
    const std::vector<double> base = read_points(document_, controlled.geometry);
    // Otherwise a target holds whole positions.
    const bool holds_offsets = attribute_of(morph, "method") == "RELATIVE";
    const Element input = list.find_child_by_attribute("input", "semantic", "MORPH_WEIGHT");
    const Varying<std::vector<double>> weights =
        animations_.numbers(document_.find("source", attribute_of(input, "source"), morph).child("float_array"));
    const std::vector<double> saved = weights.at({});
    check_finite(saved, "a morph's weights");

    std::vector<std::size_t> kept;
    const std::vector<std::string_view>& names = document_.table(list, "MORPH_TARGET", morph).names;
    for (std::size_t i = 0; i < std::min(names.size(), saved.size()); ++i) {
        if (saved[i] == 0 && weights.drivers.empty()) continue;
        const std::vector<double> points = read_points(document_, document_.find("geometry", names[i]));
        if (points.size() != base.size()) {
            document_.source().warn(fmt::format("morph target \"{:.200}\" has {} points, and its mesh has {}",
                                                utf8_name(names[i]), points.size() / 3, base.size() / 3));
            continue;
        }
        kept.push_back(i);
        interchange::PointOffsets& offsets = deformation.targets.emplace_back();
        for (std::size_t at = 0; at < points.size(); at += 3) {
            const dvec3 offset = glm::make_vec3(&points[at]) - (holds_offsets ? dvec3{0} : glm::make_vec3(&base[at]));
            if (offset != dvec3{0}) offsets.emplace_back(at / 3, offset);
        }
    }
    deformation.weights.drivers = weights.drivers;
    deformation.weights.at = [all_at = weights.at, kept](const Moment& moment) {
        const std::vector<double> all = all_at(moment);
        std::vector<double> chosen(kept.size());
        std::ranges::transform(kept, chosen.begin(), [&](std::size_t i) { return all[i]; });
        return chosen;
    };
}

Deformation Controllers::read(const Element& instance, const Controlled& controlled,
                              const std::function<std::optional<std::uint32_t>(const Element&)>& scene_node) {
    Deformation deformation;
    if (controlled.morph) read_morph(controlled, deformation);
    if (!controlled.skin) return deformation;
    std::vector<std::optional<std::uint32_t>> nodes;
    for (const Element& joint : find_joints(instance, controlled.skin)) nodes.push_back(scene_node(joint));
    if (std::ranges::any_of(nodes, [](const auto& node) { return !node; })) {
        document_.source().warn(
            fmt::format("skin \"{:.200}\" has joints that are not in the scene", name_of(controlled.skin.parent())));
    }
    deformation.skin = read_skin(controlled.skin, nodes);
    return deformation;
}

} // namespace angara::engine::dae
