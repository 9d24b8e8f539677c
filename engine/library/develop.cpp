#include "angara/develop.h"

#include "image/develop.h"
#include "library/image_state.h"
#include "library/options.h"

namespace angara {

using namespace detail;

namespace {

engine::Bitmap developed(const Image& image, const SaveOptions& options, bool always_alpha) {
    const ImageState& state = Access::state(image);
    for (const char* name : {"R", "G", "B"}) {
        if (state.image->find(name) == nullptr) refuse("{} has no channel \"{}\"", state.name, name);
    }
    return engine::develop(*state.image, overridden(state.output, options), always_alpha);
}

} // namespace

Bitmap develop(const Image& image, const SaveOptions& options) {
    return guarded([&] { return Access::make<Bitmap>(developed(image, options, true)); });
}

std::string develop_png(const Image& image, const SaveOptions& options) {
    return guarded([&] {
        return engine::encode_developed_png(developed(image, options, false),
                                            overridden(Access::state(image).output, options));
    });
}

} // namespace angara
