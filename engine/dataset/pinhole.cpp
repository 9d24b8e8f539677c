#include "dataset/pinhole.h"

#include <cmath>

#include <glm/ext/matrix_transform.hpp>

#include "controller/compiled_scene.h"
#include "scene/conversions.h"

namespace angara::engine {

double focal_length(int pixels, double angle) { return 0.5 * pixels / std::tan(0.5 * angle); }

Intrinsics resized(const Intrinsics& intrinsics, const glm::ivec2& size) {
    const double x = 1.0 * size.x / intrinsics.width, y = 1.0 * size.y / intrinsics.height;
    return {size.x, size.y, intrinsics.fx * x, intrinsics.fy * y, intrinsics.cx * x, intrinsics.cy * y};
}

dmat4 world_to_opencv(const Pinhole& pinhole) {
    const glm::dmat3 rotation = glm::transpose(glm::dmat3{glm::scale(pinhole.to_world, {1, -1, -1})});
    dmat4 to_camera{rotation};
    to_camera[3] = {rotation * -dvec3{pinhole.to_world[3]}, 1};
    return to_camera;
}

Camera camera_for(const Intrinsics& intrinsics) {
    const double height = intrinsics.height;
    return {.fov = to_degrees(static_cast<float>(2 * std::atan(0.5 * height / intrinsics.fy))),
            .shift = to_public(
                vec2{(0.5 * intrinsics.width - intrinsics.cx) / height, (intrinsics.cy - 0.5 * height) / height})};
}

std::shared_ptr<const CompiledScene> with_pixel_aspect(std::shared_ptr<const CompiledScene> scene,
                                                       const Intrinsics& intrinsics) {
    if (intrinsics.fx == intrinsics.fy) return scene;
    const auto stretched = std::make_shared<CompiledScene>(*scene);
    gpu::float4& right = stretched->layout.camera.right;
    right = pack(vec3{dvec3{right.x, right.y, right.z} * (intrinsics.fy / intrinsics.fx)});
    return stretched;
}

void undo_pixel_aspect(Image& image, const Pinhole& pinhole) {
    const Intrinsics& lens = pinhole.intrinsics;
    if (lens.fx == lens.fy) return;
    for (Channel& channel : image.channels) {
        if (channel.name != "view-normal.X") continue;
        for (float& value : channel.values) value *= static_cast<float>(lens.fx / lens.fy);
    }

    // OpenEXR's camera is OpenCV's with Y up. The projection leaves the inverse of the depth in z.
    const dmat4 to_opencv = world_to_opencv(pinhole);
    const dmat4 project{{lens.fx / lens.width, 0, 0, 0},
                        {0, lens.fy / lens.height, 0, 0},
                        {lens.cx / lens.width, lens.cy / lens.height, 0, 1},
                        {0, 0, 1, 0}};
    image.attributes["worldToCamera"] = glm::mat4{glm::scale(dmat4{1}, {1, -1, 1}) * to_opencv};
    image.attributes["worldToNDC"] = glm::mat4{project * to_opencv};
}

} // namespace angara::engine
