// The camera of computer vision, and how the renderer's own is made to match it.
#pragma once

#include <memory>

#include "angara/camera.h"
#include "image/image.h"

namespace angara::engine {

struct CompiledScene;

/// In pixels from the image's top left corner: the first pixel's centre is (0.5, 0.5).
struct Intrinsics {
    int width = 0, height = 0;
    double fx = 0, fy = 0, cx = 0, cy = 0;
    bool operator==(const Intrinsics&) const = default;
};

struct Pinhole {
    Intrinsics intrinsics;
    /// Rigid. The camera looks down its -Z axis, with +Y up.
    dmat4 to_world{1};
};

/// In pixels, for a field of view of `angle` radians across `pixels`.
double focal_length(int pixels, double angle);

/// The same view in more or fewer pixels.
Intrinsics resized(const Intrinsics& intrinsics, const glm::ivec2& size);

/// To OpenCV's axes: X right, Y down, Z forward.
dmat4 world_to_opencv(const Pinhole& pinhole);

/// Has all but `fx`, for which the compiled scene needs `with_pixel_aspect`.
Camera camera_for(const Intrinsics& intrinsics);

/// Stretches the camera's right axis by fy / fx, which moves every ray to where that focal length puts it.
std::shared_ptr<const CompiledScene> with_pixel_aspect(std::shared_ptr<const CompiledScene> scene,
                                                       const Intrinsics& intrinsics);

/// Corrects what takes that axis for a unit vector: the header's matrices and the AOV "view-normal".
void undo_pixel_aspect(Image& image, const Pinhole& pinhole);

} // namespace angara::engine
