#include "image/image.h"

namespace angara::engine {

const Channel* Image::find(std::string_view name) const {
    for (const Channel& channel : channels) {
        if (channel.name == name) return &channel;
    }
    return nullptr;
}

} // namespace angara::engine
