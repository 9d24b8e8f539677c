#include "film/header.h"

#include <algorithm>

#include <glm/matrix.hpp>
#include <nlohmann/json.hpp>

#include "controller/compiled_scene.h"
#include "film/cryptomatte.h"
#include "scene/lens.h"

namespace angara::engine {
namespace {

/// A model's names need not be UTF-8.
std::string text_of(const nlohmann::json& json) {
    return json.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

/// As OpenEXR defines them: the camera looks along +Z with Y up, and NDC runs from (0, 0) at the top left to (1, 1).
void describe_camera(Image& image, const gpu::SceneLayout& layout) {
    const gpu::CameraRecord& camera = layout.camera;
    const auto vector = [](const gpu::float4& v) { return dvec3{v.x, v.y, v.z}; };
    const glm::dmat3 rotation =
        glm::transpose(glm::dmat3{vector(camera.right), vector(camera.up), vector(camera.forward)});
    dmat4 to_camera{rotation};
    to_camera[3] = {rotation * -(vector(camera.position) + vector(layout.geometry.origin)), 1};
    image.attributes["worldToCamera"] = glm::mat4{to_camera};
    if (IS_PANORAMA(&camera)) return;

    // A perspective divides by the depth, and leaves its inverse in z.
    const bool divides = camera.projection == PROJECTION_PERSPECTIVE;
    const double narrowing = 1.0 * image.height / image.width;
    const double height = view_height({camera.height, static_cast<SensorFit>(camera.fit)}, 1 / narrowing);
    dmat4 project{0};
    project[0].x = narrowing / height;
    project[1].y = -1.0 / height;
    project[divides ? 2 : 3] = {0.5 - camera.shift.x * narrowing, 0.5 + camera.shift.y, 0, 1};
    project[divides ? 3 : 2].z = 1;
    image.attributes["worldToNDC"] = glm::mat4{project * to_camera};
}

void describe_ids(Image& image, std::string_view aov, const std::vector<Identity>& identities, const Log& log) {
    nlohmann::json names = nlohmann::json::object();
    for (const Identity& identity : identities) names[std::to_string(identity.id)] = identity.name;
    image.attributes[fmt::format("angara.{}", aov)] = text_of(names);

    const auto first = std::ranges::find(identities, true, &Identity::collided);
    if (first == identities.end()) return;
    log.warn("{}: \"{}\" and {} more hashed to an ID that was taken; theirs are unique, but may change with the rest "
             "of the scene",
             aov, first->name, std::ranges::count(identities, true, &Identity::collided) - 1);
}

void describe_mattes(Image& image, std::string_view type, const std::vector<std::string>& names) {
    nlohmann::json manifest = nlohmann::json::object();
    for (const std::string& name : names) manifest[name] = fmt::format("{:08x}", matte_id(name));
    const std::string prefix = matte_prefix(type);
    image.attributes[prefix + "name"] = std::string{type};
    image.attributes[prefix + "hash"] = std::string{"MurmurHash3_32"};
    image.attributes[prefix + "conversion"] = std::string{"uint32_to_float32"};
    image.attributes[prefix + "manifest"] = text_of(manifest);
}

} // namespace

void describe_scene(Image& image, const CompiledScene& scene, const AovPlan& plan, const Log& log) {
    describe_camera(image, scene.layout);
    if (plan.wants(gpu::AOV_object_id)) describe_ids(image, "object-id", scene.objects, log);
    if (plan.wants(gpu::AOV_mesh_id)) describe_ids(image, "mesh-id", scene.meshes, log);
    if (plan.wants(gpu::AOV_material_id)) describe_ids(image, "material-id", scene.materials, log);
    if (plan.wants(gpu::AOV_group_id)) describe_ids(image, "group-id", scene.groups, log);
    if (plan.wants(gpu::AOV_cryptomatte)) {
        describe_mattes(image, matte_types[0], scene.object_labels);
        describe_mattes(image, matte_types[1], scene.material_labels);
    }
}

} // namespace angara::engine
