#include "import/fbx/animations.h"

#include <algorithm>
#include <cmath>

#include "import/fbx/curves.h"

namespace angara::engine::fbx {
namespace {

using interchange::Curve;

constexpr std::array<std::string_view, 3> component_names{"d|X", "d|Y", "d|Z"};

bool changes(const Curve* curve) {
    return curve != nullptr &&
           std::ranges::any_of(curve->keys, [&](const Curve::Key& key) { return key.value != curve->keys[0].value; });
}

bool goes_on_beyond_keys(const Record& curve) {
    return std::ranges::any_of(std::array{"Pre-Extrapolation", "Post-Extrapolation"}, [&](const char* end) {
        const Record& type = curve[end]["Type"];
        return type && type.text() != "C" && type.integer(0, 0) != 'C';
    });
}

} // namespace

glm::dquat euler_rotation(const dvec3& degrees, std::int64_t order) {
    constexpr std::array<std::array<int, 3>, 6> orders{
        {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
    glm::dquat turn{1, 0, 0, 0};
    for (const int axis : orders.at(order >= 0 && order < 6 ? order : 0)) {
        if (degrees[axis] != 0) turn = glm::angleAxis(glm::radians(degrees[axis]), glm::dmat3{1}[axis]) * turn;
    }
    return turn;
}

dvec3 Property::Layer::value_at(double time) const {
    dvec3 value = fixed;
    for (int c = 0; c < 3; ++c) {
        if (curves.at(c) != nullptr) value[c] = curves.at(c)->at(time);
    }
    return value;
}

double Property::Layer::weight_at(double time) const {
    return mode == Mode::replaces ? 1 : std::clamp((weight_curve ? weight_curve->at(time) : weight) / 100, 0.0, 1.0);
}

const std::map<std::size_t, Property::Layer>& Property::layers_at(const Moment& moment) const {
    static const std::map<std::size_t, Layer> none;
    const auto found = moment.take ? layers_.find(*moment.take) : layers_.end();
    return found != layers_.end() ? found->second : none;
}

dvec3 Property::blend(const Moment& moment, bool is_scale) const {
    dvec3 result = saved_;
    for (const auto& [level, layer] : layers_at(moment)) {
        const dvec3 value = layer.value_at(moment.time);
        const double weight = layer.weight_at(moment.time);
        const bool adds = layer.mode == Layer::Mode::adds;
        if (is_scale && layer.multiplies_scales && layer.mode != Layer::Mode::replaces) {
            const auto power = [](const dvec3& v, double p) { return glm::sign(v) * glm::pow(glm::abs(v), dvec3{p}); };
            result = (adds ? result : power(result, 1 - weight)) * power(value, weight);
        } else {
            result = (adds ? result : result * (1 - weight)) + value * weight;
        }
    }
    return result;
}

glm::dquat Property::rotation_at(const Moment& moment, std::int64_t order) const {
    const auto composes = [](const auto& entry) {
        return entry.second.composes_rotations && entry.second.mode != Layer::Mode::replaces;
    };
    if (std::ranges::none_of(layers_at(moment), composes)) return euler_rotation(at(moment), order);
    glm::dquat result = euler_rotation(saved_, order);
    for (const auto& [level, layer] : layers_at(moment)) {
        const glm::dquat turn = euler_rotation(layer.value_at(moment.time), order);
        const double weight = layer.weight_at(moment.time);
        result = layer.mode == Layer::Mode::adds ? result * glm::slerp(glm::dquat{1, 0, 0, 0}, turn, weight)
                                                 : glm::slerp(result, turn, weight);
    }
    return glm::normalize(result);
}

Animations::Animations(const Document& document, SourceFile& source) : document_(document) {
    const double ticks = ticks_per_second(document.file());
    for (const Object& stack : document.objects()) {
        if (stack.kind() != "AnimationStack") continue;
        const auto index = static_cast<std::uint32_t>(takes_.size());
        interchange::Take& take = takes_.emplace_back();
        take.name = stack.name.empty() ? fmt::format("animation_{}", index) : stack.name;
        const double start = stack.properties.real("LocalStart", 0), end = stack.properties.real("LocalStop", 0);
        if (start < end) std::tie(take.start, take.end) = std::pair{start / ticks, end / ticks};
        std::size_t level = 0;
        for (const Object* layer : stack.parts("AnimationLayer")) {
            if (layer->properties.integer("Mute", 0) == 0) places_[layer].push_back({index, level++});
        }
    }
    read_curves(source);
}

void Animations::read_curves(SourceFile& source) {
    for (const Object& object : document_.objects()) {
        if (object.kind() != "AnimationCurve") continue;
        try {
            std::optional<Curve> curve = read_curve(document_, object.record);
            if (!curve) continue;
            if (changes(&*curve) && goes_on_beyond_keys(object.record)) source.ignore("animation beyond its keys");
            curves_[&object] = std::move(*curve);
        } catch (const Error& error) {
            document_.budget().check();
            source.warn(fmt::format("part of an animation cannot be played: {}", error.what()));
        }
    }
    for (const Object& node : document_.objects()) {
        const auto is_look = [](const Object::Link& link) {
            return link.object->kind() == "Material" || link.object->kind() == "Texture";
        };
        if (node.kind() == "AnimationCurveNode" && std::ranges::any_of(node.owners, is_look) &&
            std::ranges::any_of(curves_of(node), changes))
            source.ignore("the animation of materials");
    }
}

std::array<const Curve*, 3> Animations::curves_of(const Object& curve_node) const {
    document_.budget().reserve(curve_node.inputs.size(), sizeof(Object::Link));
    std::array<const Curve*, 3> curves{};
    for (const auto& [object, component] : curve_node.inputs) {
        // A single number has the name of its property.
        const std::size_t place = (std::ranges::find(component_names, component) - component_names.begin()) % 3;
        if (const auto curve = curves_.find(object); curve != curves_.end()) curves.at(place) = &curve->second;
    }
    return curves;
}

Property::Layer Animations::read_layer(const Object& layer, std::size_t level) const {
    using Mode = Property::Layer::Mode;
    if (level == 0) return {};
    const Properties& given = layer.properties;
    const std::int64_t mode = given.integer("BlendMode", 0);
    document_.budget().reserve(layer.inputs.size(), 1);
    const Object* weight = layer.input("AnimationCurveNode", "Weight");
    return {mode == 0 ? Mode::adds : (mode == 2 ? Mode::mixes : Mode::replaces), given.real("Weight", 100),
            weight != nullptr ? curves_of(*weight)[0] : nullptr, given.integer("ScaleAccumulationMode", 0) == 0,
            given.integer("RotationAccumulationMode", 0) == 0};
}

Property Animations::property(const Object& object, std::string_view name, const dvec3& fallback) const {
    Property result;
    result.saved_ = object.properties.vector(name, fallback);
    document_.budget().reserve(object.inputs.size(), 1);
    for (const auto& [node, property] : object.inputs) {
        if (property != name || node->kind() != "AnimationCurveNode") continue;
        dvec3 fixed = result.saved_;
        for (int c = 0; c < 3; ++c) fixed[c] = node->properties.real(component_names.at(c), fixed[c]);
        document_.budget().reserve(node->owners.size(), sizeof(Object::Link));
        for (const Object::Link& owner : node->owners) {
            const auto places = places_.find(owner.object);
            if (places == places_.end()) continue;
            for (const auto& [take, level] : places->second) {
                document_.budget().reserve(4, sizeof(Property::Layer));
                Property::Layer& layer = result.layers_[take][level] = read_layer(*owner.object, level);
                layer.fixed = fixed;
                layer.curves = curves_of(*node);
                for (const Curve* curve : {layer.curves[0], layer.curves[1], layer.curves[2], layer.weight_curve}) {
                    if (curve != nullptr) result.drivers_[take].insert(curve);
                }
            }
        }
    }
    return result;
}

} // namespace angara::engine::fbx
