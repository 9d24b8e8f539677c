#include "import/gltf/primitive.h"

#include <algorithm>
#include <numeric>

#include <glm/matrix.hpp>

#include "import/gltf/accessor.h"
#include "import/repair.h"

namespace angara::engine::gltf {
namespace {

/// The attributes of a primitive or of one of its morph targets.
struct Attributes {
    const tinygltf::Model& model;
    const std::map<std::string, int>& accessors;
    std::size_t vertices;

    /// Empty where there is no such attribute.
    template <typename Value>
    std::vector<Value> read(const std::string& name) const {
        const auto found = accessors.find(name);
        if (found == accessors.end()) return {};
        std::vector<Value> values = read_accessor<Value>(model, found->second);
        if (values.size() != vertices) {
            fail(ErrorKind::input, "{} has {} values for {} vertices", name, values.size(), vertices);
        }
        return values;
    }

    std::vector<vec4> colors(float missing_alpha) const {
        const auto found = accessors.find("COLOR_0");
        if (found == accessors.end()) return {};
        if (item(model.accessors, found->second, "accessor").type != TINYGLTF_TYPE_VEC3) return read<vec4>("COLOR_0");
        std::vector<vec4> values;
        values.reserve(vertices);
        for (const vec3& color : read<vec3>("COLOR_0")) values.emplace_back(color, missing_alpha);
        return values;
    }
};

std::vector<uvec3> read_triangles(const tinygltf::Model& model, const tinygltf::Primitive& primitive,
                                  std::size_t vertices) {
    std::vector<std::uint32_t> indices;
    if (primitive.indices >= 0) {
        indices = read_accessor<std::uint32_t>(model, primitive.indices);
    } else {
        indices.resize(vertices);
        std::iota(indices.begin(), indices.end(), 0);
    }
    std::vector<uvec3> triangles;
    const std::size_t step = primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1;
    triangles.reserve(indices.size() / step);
    for (std::size_t i = 0; i + 2 < indices.size(); i += step) {
        uvec3 triangle{indices[i], indices[i + 1], indices[i + 2]};
        if (primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1) std::swap(triangle.y, triangle.z);
        if (primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN) triangle.x = indices[0];
        triangles.push_back(triangle);
    }
    return triangles;
}

template <typename Value, typename Change>
void displace(std::vector<Value>& values, const std::vector<Change>& changes, float weight) {
    for (std::size_t i = 0; i < std::min(values.size(), changes.size()); ++i) {
        for (int c = 0; c < Change::length(); ++c) values[i][c] += weight * changes[i][c];
    }
}

void morph(Geometry& geometry, const Attributes& target, float weight) {
    displace(geometry.positions, target.read<vec3>("POSITION"), weight);
    displace(geometry.normals, target.read<vec3>("NORMAL"), weight);
    displace(geometry.tangents, target.read<vec3>("TANGENT"), weight);
    displace(geometry.uvs[0], target.read<vec2>("TEXCOORD_0"), weight);
    displace(geometry.uvs[1], target.read<vec2>("TEXCOORD_1"), weight);
    displace(geometry.colors, target.colors(0), weight);
}

/// Each vertex's weighted sum of joints. The last element of a matrix is the sum of the weights.
std::vector<dmat4> blend_joints(const Attributes& attributes, const std::vector<dmat4>& joints) {
    std::vector<dmat4> sums(attributes.vertices, dmat4{0});
    for (int set = 0;; ++set) {
        const auto indices = attributes.read<vec4>(fmt::format("JOINTS_{}", set));
        const auto weights = attributes.read<vec4>(fmt::format("WEIGHTS_{}", set));
        if (indices.empty() || weights.empty()) return sums;
        for (std::size_t i = 0; i < sums.size(); ++i) {
            for (int c = 0; c < 4; ++c) {
                if (weights[i][c] == 0) continue;
                const double joint = indices[i][c];
                if (!(joint >= 0 && joint < static_cast<double>(joints.size()))) {
                    fail(ErrorKind::input, "joint index {} is past the skin's {}", joint, joints.size());
                }
                sums[i] += joints[static_cast<std::size_t>(joint)] * double{weights[i][c]};
            }
        }
    }
}

void skin(Geometry& geometry, const std::vector<dmat4>& blended) {
    for (std::size_t i = 0; i < blended.size(); ++i) {
        if (!(blended[i][3][3] > 0)) continue;
        const dmat4 matrix = blended[i] / blended[i][3][3];
        const glm::dmat3 linear{matrix};
        geometry.positions[i] = transform_point(matrix, geometry.positions[i]);
        if (!geometry.normals.empty()) geometry.normals[i] = dvec3{geometry.normals[i]} * glm::inverse(linear);
        if (!geometry.tangents.empty()) {
            geometry.tangents[i] = {vec3{linear * dvec3{geometry.tangents[i]}}, geometry.tangents[i].w};
        }
    }
}

} // namespace

Geometry read_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive, const Pose& pose) {
    Geometry geometry;
    geometry.positions = read_accessor<vec3>(model, primitive.attributes.at("POSITION"));
    const Attributes attributes{model, primitive.attributes, geometry.positions.size()};
    geometry.triangles = read_triangles(model, primitive, attributes.vertices);
    geometry.normals = attributes.read<vec3>("NORMAL");
    geometry.tangents = attributes.read<vec4>("TANGENT");
    geometry.uvs = {attributes.read<vec2>("TEXCOORD_0"), attributes.read<vec2>("TEXCOORD_1")};
    geometry.colors = attributes.colors(1);

    for (std::size_t i = 0; i < std::min(primitive.targets.size(), pose.weights.size()); ++i) {
        const auto weight = static_cast<float>(pose.weights[i]);
        if (weight != 0) morph(geometry, {model, primitive.targets[i], attributes.vertices}, weight);
    }
    if (!pose.joints.empty()) skin(geometry, blend_joints(attributes, pose.joints));
    repair(geometry);
    return geometry;
}

} // namespace angara::engine::gltf
