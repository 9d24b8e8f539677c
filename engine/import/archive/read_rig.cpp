// Posing trusts a rig's indices and lengths, so all are checked here.
#include <algorithm>
#include <cmath>

#include "import/archive/reading.h"

namespace angara::engine::archive {
namespace {

bool are_finite(const std::vector<float>& values) {
    return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

/// Whether a track of this many numbers for each key can drive the property.
bool fits(Animated what, std::size_t width) {
    if (what == Animated::weights) return true;
    if (what == Animated::uv_offset || what == Animated::uv_scale) return width == 2;
    return what == Animated::rotation ? width == 4 : width == 1 || width == 3 || width == 4;
}

Input read_input_name(const Json& json) {
    std::vector<std::string_view> names;
    names.reserve(material_inputs.size());
    for (const InputInfo& input : material_inputs) names.push_back(input.name);
    return material_inputs.at(json.choice(names)).input;
}

class RigReader {
public:
    RigReader(const Scene& scene, const Geometries& geometries, ArrayReader& arrays)
        : scene_(scene), geometries_(geometries), arrays_(arrays) {}

    Rig read(const Json& json) {
        json.allow_keys({"tracks", "placements", "animations", "deformables", "deformers"});
        for (const Json& track : json["tracks"].elements()) add_track(track);
        for (const Json& placement : json["placements"].elements()) add_placement(placement);
        for (const Json& animation : json["animations"].elements()) add_animation(animation);
        for (const Json& deformable : json["deformables"].elements()) add_deformable(deformable);
        for (const Json& deformer : json["deformers"].elements()) add_deformer(deformer);
        return std::move(rig_);
    }

private:
    void add_track(const Json& json) {
        json.allow_keys({"times", "values", "interpolation"});
        Track track;
        arrays_.read(json["times"], track.times);
        arrays_.read(json["values"], track.values);
        track.interpolation = static_cast<Interpolation>(json["interpolation"].choice(interpolation_names));
        if (track.times.empty() || !are_finite(track.times) || !std::ranges::is_sorted(track.times))
            json["times"].refuse("expected at least one time, all finite and none less than the one before");
        const std::size_t keys = track.times.size() * (track.interpolation == Interpolation::cubic ? 3 : 1);
        if (track.values.empty() || track.values.size() % keys != 0 || !are_finite(track.values))
            json["values"].refuse(fmt::format("expected a multiple of {} finite numbers", keys));
        tracks_.push_back(std::make_shared<const Track>(std::move(track)));
    }

    void add_placement(const Json& json) {
        json.allow_keys({"node", "translation", "rotation", "scale"});
        const NodePose rest;
        rig_.placements[read_index(json["node"], scene_.nodes.size())] = {
            json["translation"].vector<dvec3>(rest.translation), json["rotation"].vector<glm::dvec4>(rest.rotation),
            json["scale"].vector<dvec3>(rest.scale)};
    }

    void add_animation(const Json& json) {
        json.allow_keys({"name", "channels"});
        Animation animation{json["name"].text("")};
        for (const Json& channel : json["channels"].elements()) animation.channels.push_back(read_channel(channel));
        rig_.animations.push_back(std::move(animation));
    }

    AnimationChannel read_channel(const Json& json) const {
        json.allow_keys({"property", "target", "input", "track", "gain"});
        AnimationChannel channel{.what = static_cast<Animated>(json["property"].choice(property_names))};
        channel.track = tracks_[read_index(json["track"], tracks_.size())];
        if (!fits(channel.what, channel.track->width()))
            json["track"].refuse(
                fmt::format("{} numbers for each key do not fit the property", channel.track->width()));
        if (json["gain"]) channel.gain = tracks_[read_index(json["gain"], tracks_.size())];

        const Json target = json["target"];
        if (drives_material(channel.what)) {
            channel.target = read_index(target, scene_.materials.size());
            channel.input = read_input_name(json["input"]);
            return channel;
        }
        channel.target = read_index(target, scene_.nodes.size());
        const Node& node = scene_.nodes[channel.target];
        if (channel.what == Animated::fov && !node.camera) target.refuse("that node has no camera");
        if (channel.what == Animated::emission && !node.light) target.refuse("that node has no light");
        if (channel.what <= Animated::scale && !rig_.placements.contains(channel.target))
            target.refuse("that node is not among the placements");
        return channel;
    }

    void add_deformable(const Json& json) {
        json.allow_keys({"rest", "targets", "influences"});
        Deformable part{geometries_[read_index(json["rest"], geometries_.size())]};
        const std::size_t vertices = part.rest->positions.size();
        const std::string wrong_length = fmt::format("expected a value for each of the {} vertices", vertices);
        for (const Json& target : json["targets"].elements()) {
            part.targets.push_back(arrays_.read_vertices<MorphTarget>(target));
            for_each_array(part.targets.back(), [&](std::string_view key, const auto& values) {
                if (!values.empty() && values.size() != vertices) target[key].refuse(wrong_length);
            });
        }
        std::size_t joint_count = 0;
        for (const Json& set : json["influences"].elements()) {
            set.allow_keys({"joints", "weights"});
            Influences& influences = part.influences.emplace_back();
            arrays_.read(set["joints"], influences.joints);
            arrays_.read(set["weights"], influences.weights);
            if (influences.joints.size() != vertices || influences.weights.size() != vertices) set.refuse(wrong_length);
            joint_count = std::max(joint_count, joints_needed(influences));
        }
        deformables_.push_back(std::make_shared<const Deformable>(std::move(part)));
        joint_counts_.push_back(joint_count);
    }

    static std::size_t joints_needed(const Influences& influences) {
        std::size_t count = 0;
        for (std::size_t i = 0; i < influences.joints.size(); ++i) {
            for (int c = 0; c < 4; ++c) {
                if (influences.weights[i][c] != 0) count = std::max(count, std::size_t{influences.joints[i][c]} + 1);
            }
        }
        return count;
    }

    void add_deformer(const Json& json) {
        json.allow_keys({"node", "parts", "weights", "joints", "inverse_binds"});
        const std::uint32_t node = read_index(json["node"], scene_.nodes.size());
        Deformer deformer{.weights =
                              json["weights"] ? json["weights"].reals(json["weights"].size()) : std::vector<double>{}};
        std::vector<dmat4> inverse_binds;
        arrays_.read(json["inverse_binds"], inverse_binds);
        if (inverse_binds.size() != json["joints"].size()) json["inverse_binds"].refuse("expected one for each joint");
        for (std::size_t i = 0; i < inverse_binds.size(); ++i)
            deformer.joints.push_back({read_index(json["joints"].element(i), scene_.nodes.size()), inverse_binds[i]});

        for (const Json& part : json["parts"].elements()) {
            const std::uint32_t index = read_index(part, deformables_.size());
            if (!deformer.joints.empty() && joint_counts_[index] > deformer.joints.size())
                part.refuse(
                    fmt::format("it needs {} joints, and there are {}", joint_counts_[index], deformer.joints.size()));
            deformer.parts.push_back(deformables_[index]);
        }
        const std::optional<std::uint32_t> mesh = scene_.nodes[node].mesh;
        if (mesh && deformer.parts.size() != scene_.meshes[*mesh].parts.size())
            json["parts"].refuse("expected one for each part of the node's mesh");
        rig_.deformers[node] = std::move(deformer);
    }

    const Scene& scene_;
    const Geometries& geometries_;
    ArrayReader& arrays_;
    std::vector<std::shared_ptr<const Track>> tracks_;
    std::vector<std::shared_ptr<const Deformable>> deformables_;
    /// For each deformable, how many joints its weights refer to.
    std::vector<std::size_t> joint_counts_;
    Rig rig_;
};

} // namespace

Rig read_rig(const Json& json, const Scene& scene, const Geometries& geometries, ArrayReader& arrays) {
    return RigReader{scene, geometries, arrays}.read(json);
}

} // namespace angara::engine::archive
