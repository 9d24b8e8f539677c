#include "import/fbx/deformers.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <glm/gtc/type_ptr.hpp>

namespace angara::engine::fbx {
namespace {

using interchange::Deformation;
using interchange::PointOffsets;
using interchange::Skin;

std::optional<dmat4> read_matrix(const Document& document, const Record& array) {
    const std::vector<double> numbers = document.reals(array);
    if (numbers.size() != 16) return std::nullopt;
    if (!std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); }))
        fail(ErrorKind::input, "a skin's {} is not finite", array.name);
    return glm::make_mat4(numbers.data());
}

/// From the space of the mesh's node to the bone's, when they were bound. That is what a file calls `Transform`, though
/// the SDK's function of that name returns another matrix.
dmat4 inverse_bind(const Document& document, const Record& cluster, const FileNode& mesh, const FileNode& bone) {
    if (const auto stored = read_matrix(document, cluster["Transform"])) return *stored;
    const dmat4 bound = read_matrix(document, cluster["TransformLink"]).value_or(world_transform_of(bone).at({}));
    return std::isnormal(glm::determinant(bound)) ? glm::inverse(bound) * world_transform_of(mesh).at({}) : dmat4{1};
}

std::vector<double> read_dual_shares(const Document& document, const Record& skin, std::size_t point_count) {
    const std::string_view type = skin["SkinningType"].text();
    if (type != "DualQuaternion" && type != "Blend") return {};
    document.budget().reserve(point_count, sizeof(double));
    std::vector<double> shares(point_count, type == "Blend" ? 0 : 1);
    const std::vector<std::int32_t> points = document.integers(skin["Indexes"]);
    const std::vector<double> given = document.reals(skin["BlendWeights"]);
    for (std::size_t i = 0; type == "Blend" && i < std::min(points.size(), given.size()); ++i) {
        if (static_cast<std::size_t>(points[i]) < point_count && given[i] > 0)
            shares[points[i]] = std::min(given[i], 1.0);
    }
    return std::ranges::any_of(shares, [](double share) { return share > 0; }) ? shares : std::vector<double>{};
}

Skin read_skin(const Document& document, const Hierarchy& hierarchy, const FileNode& node, const Object& given,
               std::size_t point_count) {
    Skin skin{.dual_shares = read_dual_shares(document, given.record, point_count)};
    for (const Object* cluster : given.parts("Deformer", "Cluster")) {
        document.budget().reserve(1, sizeof(Joint) + cluster->inputs.size());
        const FileNode* bone = hierarchy.find(cluster->input("Model", ""));
        const std::vector<std::int32_t> points = document.integers(cluster->record["Indexes"]);
        const std::vector<double> weights = document.reals(cluster->record["Weights"]);
        if (bone == nullptr || points.empty()) continue;
        const auto joint = static_cast<std::uint32_t>(skin.joints.size());
        skin.joints.push_back(
            {bone->index, inverse_bind(document, cluster->record, node, *bone) * geometric_transform(node.object)});
        for (std::size_t i = 0; i < std::min(points.size(), weights.size()); ++i)
            skin.weights.push_back({static_cast<std::uint32_t>(points[i]), joint, static_cast<float>(weights[i])});
    }
    return skin;
}

/// One slider, which passes through one or more shapes.
struct Channel {
    Property percent;
    /// At which percentage each is reached, in rising order, with its place among the targets. The mesh itself is among
    /// them, at 0 and without a place.
    std::vector<std::pair<double, std::optional<std::size_t>>> stops;

    /// Beyond the ends it goes on in a straight line.
    void set_weights(const Moment& moment, std::vector<double>& weights) const {
        const double value = percent.number_at(moment);
        std::size_t next = 1;
        while (next + 1 < stops.size() && stops[next].first <= value) ++next;
        const auto& [from, earlier] = stops[next - 1];
        const auto& [to, later] = stops[next];
        const double t = to > from ? (value - from) / (to - from) : 0;
        if (earlier) weights[*earlier] = 1 - t;
        if (later) weights[*later] = t;
    }
};

/// `percents` is empty, or has one for each of the shape's points.
PointOffsets read_offsets(const Document& document, const Record& shape, const std::vector<double>& percents) {
    const std::vector<std::int32_t> points = document.integers(shape["Indexes"]);
    const std::vector<double> moves = document.reals(shape["Vertices"]);
    PointOffsets offsets;
    for (std::size_t i = 0; i < std::min(points.size(), moves.size() / 3); ++i) {
        const double share = percents.size() == points.size() ? percents[i] / 100 : 1;
        offsets.emplace_back(points[i], share * glm::make_vec3(&moves[3 * i]));
    }
    return offsets;
}

/// Adds its shapes to the targets. Nothing for one that never does anything.
std::optional<Channel> read_channel(const Document& document, const Animations& animations, const Object& given,
                                    std::vector<PointOffsets>& targets) {
    Channel channel{animations.property(given, "DeformPercent", given.record["DeformPercent"].real(0, 0)), {{0, {}}}};
    const std::vector<const Object*> shapes = given.parts("Geometry", "Shape");
    if (shapes.empty() || (channel.percent.drivers().empty() && channel.percent.number_at({}) == 0))
        return std::nullopt;

    // Blender stores there how far the shape moves each of its points.
    std::vector<double> percents = document.reals(given.record["FullWeights"]), masks;
    if (document.is_from_blender()) masks = std::exchange(percents, {});
    for (std::size_t i = 0; i < shapes.size(); ++i) {
        const bool is_stated = percents.size() == shapes.size() && std::isnormal(percents[i]);
        channel.stops.emplace_back(is_stated ? percents[i] : 100.0 * (i + 1) / shapes.size(), targets.size());
        document.budget().reserve(1, sizeof(MorphTarget));
        targets.push_back(read_offsets(document, shapes[i]->record, masks));
    }
    std::ranges::sort(channel.stops);
    return channel;
}

/// Up to FBX 7.1 a shape lies within its mesh, and its slider is a property of the same name, there or on the node.
Channel read_early_channel(const Document& document, const Animations& animations, const Object& owner,
                           const Record& shape, std::vector<PointOffsets>& targets) {
    Channel channel{animations.property(owner, shape.text(), 0), {{0, {}}, {100, targets.size()}}};
    document.budget().reserve(1, sizeof(Channel));
    targets.push_back(read_offsets(document, shape, {}));
    return channel;
}

} // namespace

Deformation read_deformation(const Document& document, const Animations& animations, const Hierarchy& hierarchy,
                             const FileNode& node, const Object& geometry, std::size_t point_count) {
    Deformation deformation;
    document.budget().reserve(geometry.inputs.size(), sizeof(Object::Link));
    // Some exporters give a mesh an empty skin first.
    for (const Object* skin : geometry.parts("Deformer", "Skin")) {
        if (deformation.skin.joints.empty())
            deformation.skin = read_skin(document, hierarchy, node, *skin, point_count);
    }
    std::vector<Channel> channels;
    for (const Object* blend : geometry.parts("Deformer", "BlendShape")) {
        document.budget().reserve(blend->inputs.size(), sizeof(Channel));
        for (const Object* given : blend->parts("Deformer", "BlendShapeChannel")) {
            if (std::optional<Channel> channel = read_channel(document, animations, *given, deformation.targets))
                channels.push_back(std::move(*channel));
        }
    }
    for (const Record& shape : geometry.record.children) {
        if (shape.name != "Shape") continue;
        const Object& owner = geometry.properties.has(shape.text()) ? geometry : node.object;
        channels.push_back(read_early_channel(document, animations, owner, shape, deformation.targets));
    }
    for (const Channel& channel : channels) {
        if (!std::isfinite(channel.percent.number_at({})))
            fail(ErrorKind::input, "a blend shape's weight is not finite");
        interchange::merge(deformation.weights.drivers, channel.percent.drivers());
    }
    deformation.weights.at = [channels = std::move(channels),
                              count = deformation.targets.size()](const Moment& moment) {
        std::vector<double> weights(count);
        for (const Channel& channel : channels) channel.set_weights(moment, weights);
        return weights;
    };
    return deformation;
}

} // namespace angara::engine::fbx
