#include "import/gltf/animations.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>
#include <tuple>

#include "base/text.h"
#include "import/gltf/accessor.h"

namespace angara::engine::gltf {
namespace {

using TrackPointer = std::shared_ptr<const Track>;

constexpr std::string_view visible_property = "/extensions/KHR_node_visibility/visible";

template <typename Vector>
std::vector<float> flattened(const std::vector<Vector>& vectors) {
    std::vector<float> numbers;
    numbers.reserve(vectors.size() * Vector::length());
    for (const Vector& vector : vectors) {
        for (int c = 0; c < Vector::length(); ++c) numbers.push_back(vector[c]);
    }
    return numbers;
}

/// With `width` numbers for a key, which morph weights store one by one.
Track read_track(const Document& document, const Json& sampler, std::size_t width, bool are_weights) {
    const Json input = sampler["input"], output = sampler["output"];
    Track track{read_accessor<float>(document, input)};
    if (const Json kind = sampler["interpolation"]) {
        track.interpolation = static_cast<Interpolation>(kind.choice({"STEP", "LINEAR", "CUBICSPLINE"}));
    }
    if (are_weights || width == 1) {
        track.values = read_accessor<float>(document, output);
    } else if (width == 2) {
        track.values = flattened(read_accessor<vec2>(document, output));
    } else {
        track.values = width == 3 ? flattened(read_accessor<vec3>(document, output))
                                  : flattened(read_accessor<vec4>(document, output));
    }

    const auto are_finite = [](const std::vector<float>& numbers) {
        return std::all_of(numbers.begin(), numbers.end(), [](float number) { return std::isfinite(number); });
    };
    if (track.times.empty() || !are_finite(track.times) || !std::is_sorted(track.times.begin(), track.times.end())) {
        input.refuse("its times are missing, not finite or not in order");
    }
    const std::size_t slots = track.times.size() * (track.interpolation == Interpolation::cubic ? 3 : 1);
    if (track.values.size() != slots * width) {
        output.refuse(fmt::format("it has {} numbers where {} are needed", track.values.size(), slots * width));
    }
    if (!are_finite(track.values)) output.refuse("its values are not finite");
    return track;
}

TrackPointer constant(std::vector<float> value) { return std::make_shared<const Track>(Track{{0}, std::move(value)}); }
TrackPointer constant(const vec3& value) { return constant(std::vector<float>{value.x, value.y, value.z}); }

/// The last number of each value, times `factor`.
TrackPointer last_component(const Track& track, float factor) {
    Track part{track.times, {}, track.interpolation};
    const std::size_t width = track.width();
    for (std::size_t i = width - 1; i < track.values.size(); i += width)
        part.values.push_back(factor * track.values[i]);
    return std::make_shared<const Track>(std::move(part));
}

/// What a channel changes: "/nodes/4/scale" has the list "/nodes/", the index 4 and the property "/scale".
struct Target {
    std::string list;
    std::size_t index = 0;
    std::string property;
};

std::optional<Target> read_target(const Json& json) {
    if (has_index(json["node"])) return Target{"/nodes/", whole_number(json["node"]), "/" + json["path"].text()};
    const Json given = json["extensions"]["KHR_animation_pointer"]["pointer"];
    if (!given) return std::nullopt;
    const std::string pointer = given.text();
    const std::size_t digits = std::min(pointer.find_first_of("0123456789"), pointer.size());
    Target target{pointer.substr(0, digits)};
    target.property = std::from_chars(pointer.data() + digits, pointer.data() + pointer.size(), target.index).ptr;
    return target;
}

/// What all animations of a file refer to.
struct Context {
    const Document& document;
    const NodeTable& nodes;
    const MeshTable& meshes;
    const Scene& scene;
    /// By the file's index of a camera and of a light: the scene's nodes that have it.
    std::map<std::size_t, std::vector<std::uint32_t>> cameras, lights;
};

class AnimationReader {
public:
    AnimationReader(const Context& context, const Json& json)
        : context_(context), document_(context.document), json_(json) {}

    std::vector<AnimationChannel> read(SourceFile& source) {
        for (const Json& channel : json_["channels"].elements()) {
            const std::optional<Target> target = read_target(channel["target"]);
            sampler_ = channel["sampler"];
            if (target && !add(*target))
                source.ignore(fmt::format("the animation of {:.80}*{:.160}", target->list, target->property));
        }
        std::vector<AnimationChannel> channels;
        channels.reserve(channels_.size());
        for (auto& entry : channels_) channels.push_back(std::move(entry.second));
        return channels;
    }

private:
    /// Of the channel that is being read.
    TrackPointer track(std::size_t width, bool are_weights = false) {
        TrackPointer& known = tracks_[{whole_number(sampler_), width}];
        if (!known)
            known = std::make_shared<const Track>(
                read_track(document_, json_["samplers"].referred_to_by(sampler_), width, are_weights));
        return known;
    }

    TrackPointer last_of_track(std::size_t width, float factor) {
        const TrackPointer whole = track(width);
        document_.reserve(whole->values.size(), 2 * sizeof(float));
        return last_component(*whole, factor);
    }

    /// Only steps are valid for a boolean, but a sampler that names no interpolation is linear.
    TrackPointer switch_track() {
        TrackPointer given = track(1);
        if (given->interpolation != Interpolation::linear) return given;
        document_.reserve(given->values.size(), 2 * sizeof(float));
        return std::make_shared<const Track>(Track{given->times, given->values, Interpolation::step});
    }

    AnimationChannel& channel(std::uint32_t target, Animated what, Input input = {}) {
        document_.reserve(1, 4 * sizeof(AnimationChannel));
        return channels_.try_emplace({target, what, input}, AnimationChannel{target, what, nullptr, nullptr, input})
            .first->second;
    }

    std::size_t target_count(std::uint32_t node) const {
        if (!context_.meshes.deformers.contains(node)) return 0;
        std::size_t count = 0;
        for (const auto& part : context_.meshes.deformers.at(node).parts) count = std::max(count, part->targets.size());
        return count;
    }

    /// These return whether they know the property.
    bool add(const Target& target) {
        if (target.list == "/nodes/") return add_for_node(target);
        if (target.list == "/materials/") return add_for_material(target);
        if (target.list == "/extensions/KHR_lights_punctual/lights/") return add_for_light(target);
        if (target.list != "/cameras/" || target.property != "/perspective/yfov") return false;
        if (!context_.cameras.contains(target.index)) return true;
        for (const std::uint32_t node : context_.cameras.at(target.index))
            channel(node, Animated::fov).track = track(1);
        return true;
    }

    bool add_for_node(const Target& target) {
        document_["nodes"].element(target.index);
        if (!context_.nodes.in_scene.contains(target.index)) return true;
        const std::uint32_t node = context_.nodes.in_scene.at(target.index);
        if (target.property == "/translation") {
            channel(node, Animated::translation).track = track(3);
        } else if (target.property == "/rotation") {
            channel(node, Animated::rotation).track = track(4);
        } else if (target.property == "/scale") {
            channel(node, Animated::scale).track = track(3);
        } else if (target.property == "/weights") {
            if (const std::size_t count = target_count(node))
                channel(node, Animated::weights).track = track(count, true);
        } else if (target.property == visible_property) {
            channel(node, Animated::visibility).track = switch_track();
        } else {
            return false;
        }
        return true;
    }

    bool add_for_light(const Target& target) {
        const bool is_color = target.property == "/color";
        if (!is_color && target.property != "/intensity") return false;
        if (!context_.lights.contains(target.index)) return true;
        const Json light = document_["extensions"]["KHR_lights_punctual"]["lights"].element(target.index);
        const float scale = context_.nodes.light_scale;
        for (const std::uint32_t node : context_.lights.at(target.index)) {
            AnimationChannel& emission = channel(node, Animated::emission);
            start_product(emission, light["color"].vector<vec3>(vec3{1}), light["intensity"].number(1) * scale);
            (is_color ? emission.track : emission.gain) = is_color ? track(3) : last_of_track(1, scale);
        }
        return true;
    }

    bool add_for_material(const Target& target) {
        const Json json = document_["materials"].element(target.index);
        if (!context_.meshes.materials.contains(target.index)) return true;
        const std::uint32_t material = context_.meshes.materials.at(target.index);
        const auto input = [&](Input which) -> AnimationChannel& { return channel(material, Animated::input, which); };
        const bool is_color = target.property == "/emissiveFactor";
        if (is_color || target.property == "/extensions/KHR_materials_emissive_strength/emissiveStrength") {
            AnimationChannel& emission = input(Input::emission);
            start_product(emission, json["emissiveFactor"].vector<vec3>(vec3{0}),
                          json["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"].number(1));
            (is_color ? emission.track : emission.gain) = track(is_color ? 3 : 1);
        } else if (target.property == "/pbrMetallicRoughness/baseColorFactor") {
            input(Input::base_color).track = track(4);
            if (context_.scene.materials[material].alpha_mode == AlphaMode::opaque) return true;
            input(Input::opacity).track = last_of_track(4, 1);
        } else if (target.property == "/pbrMetallicRoughness/metallicFactor") {
            input(Input::metallic).track = track(1);
        } else if (target.property == "/pbrMetallicRoughness/roughnessFactor") {
            input(Input::roughness).track = track(1);
        } else {
            return add_for_texture(target.property, json, material);
        }
        return true;
    }

    bool add_for_texture(std::string_view property, const Json& json, std::uint32_t material) {
        constexpr std::string_view extension = "/extensions/KHR_texture_transform/";
        const std::size_t at = property.rfind(extension);
        if (at == std::string_view::npos || at == 0) return false;
        const std::string_view part = property.substr(at + extension.size());
        if (part != "offset" && part != "rotation" && part != "scale") return false;
        Json info = json;
        for (const std::string_view key : split(property.substr(1, at - 1), '/')) info = info[key];
        if (!info) return false;

        const TextureInputs& textures = context_.meshes.texture_inputs.at(material);
        const auto inputs = textures.find(info.key());
        // Some textures are not read, such as that of occlusion.
        if (inputs == textures.end()) return true;
        for (const Input input : inputs->second) {
            if (!context_.scene.materials[material].source(input).texture) continue;
            if (part == "offset") {
                channel(material, Animated::uv_offset, input).track = track(2);
                continue;
            }
            keep_unrecoverable_parts(info["extensions"]["KHR_texture_transform"], material, input);
            const bool is_scale = part == "scale";
            channel(material, is_scale ? Animated::uv_scale : Animated::uv_rotation, input).track =
                track(is_scale ? 2 : 1);
        }
        return true;
    }

    /// Posing reads the part that no channel drives from the texture's matrix, which tells the rotation from the scale
    /// only if the scale along u is positive. Otherwise both get a channel.
    void keep_unrecoverable_parts(const Json& transform, std::uint32_t material, Input input) {
        const auto scale = transform["scale"].vector<vec2>(vec2{1});
        if (scale.x > 0 || channel(material, Animated::uv_scale, input).track) return;
        channel(material, Animated::uv_scale, input).track = constant(std::vector<float>{scale.x, scale.y});
        channel(material, Animated::uv_rotation, input).track =
            constant(std::vector<float>{transform["rotation"].number(0)});
    }

    /// Gives a new channel the colour and the strength that hold where the other alone is animated.
    static void start_product(AnimationChannel& channel, const vec3& color, float strength) {
        if (channel.track) return;
        channel.track = constant(color);
        channel.gain = constant(std::vector<float>{strength});
    }

    const Context& context_;
    const Document& document_;
    const Json& json_;
    Json sampler_;
    /// By sampler and width.
    std::map<std::pair<std::size_t, std::size_t>, TrackPointer> tracks_;
    std::map<std::tuple<std::uint32_t, Animated, Input>, AnimationChannel> channels_;
};

} // namespace

std::set<std::size_t> switched_nodes(const Document& document) {
    std::set<std::size_t> nodes;
    for (const Json& animation : document["animations"].elements()) {
        try {
            for (const Json& channel : animation["channels"].elements()) {
                const std::optional<Target> target = read_target(channel["target"]);
                if (target && target->list == "/nodes/" && target->property == visible_property)
                    nodes.insert(target->index);
            }
        } catch (const Error&) {
            // `read_rig` warns of it.
            continue;
        }
    }
    return nodes;
}

std::shared_ptr<const Rig> read_rig(const Document& document, const NodeTable& nodes, const MeshTable& meshes,
                                    const Scene& scene, SourceFile& source) {
    Context context{document, nodes, meshes, scene};
    for (std::uint32_t i = 0; i < scene.nodes.size(); ++i) {
        const Json& json = nodes.json[i];
        if (scene.nodes[i].camera) context.cameras[whole_number(json["camera"])].push_back(i);
        if (scene.nodes[i].light)
            context.lights[whole_number(json["extensions"]["KHR_lights_punctual"]["light"])].push_back(i);
    }
    Rig rig{.deformers = meshes.deformers};
    std::set<std::uint32_t> morphed;
    const Json animations = document["animations"];
    for (std::size_t i = 0; i < animations.size(); ++i) {
        const Json json = animations.element(i);
        Animation animation{name_of(json)};
        if (animation.name.empty()) animation.name = fmt::format("animation_{}", i);
        try {
            animation.channels = AnimationReader{context, json}.read(source);
        } catch (const Error& error) {
            // A file that is past the limit stays refused.
            document.reserve(0, 0);
            source.warn(fmt::format("animation \"{}\" cannot be played: {}", animation.name, error.what()));
        }
        for (const AnimationChannel& channel : animation.channels) {
            if (channel.what == Animated::weights && morphed.insert(channel.target).second) {
                // Posing gives the node a copy of its mesh.
                for (const auto& part : rig.deformers.at(channel.target).parts) reserve_copy(document, *part);
            }
            if (channel.what > Animated::scale || rig.placements.contains(channel.target)) continue;
            rig.placements[channel.target] = read_placement(nodes.json[channel.target]);
        }
        if (!animation.channels.empty()) rig.animations.push_back(std::move(animation));
    }
    return rig.animations.empty() ? nullptr : std::make_shared<const Rig>(std::move(rig));
}

} // namespace angara::engine::gltf
