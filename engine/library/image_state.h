#pragma once

#include "angara/image.h"
#include "image/output.h"
#include "library/access.h"

namespace angara::detail {

struct ImageState {
    std::shared_ptr<const engine::Image> image;
    int samples_per_pixel = 0;
    engine::OutputOptions output;
    /// For messages.
    std::string name = "the image";
};

inline Image make_image(engine::Image image, int samples_per_pixel, engine::OutputOptions output) {
    return Access::make<Image>(
        ImageState{std::make_shared<const engine::Image>(std::move(image)), samples_per_pixel, std::move(output)});
}

} // namespace angara::detail
