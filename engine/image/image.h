#pragma once

#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "angara/settings.h"
#include "base/math.h"

namespace angara::engine {

struct Channel {
    /// As in an EXR file: "R", "A", "normal.X".
    std::string name;
    /// The image's window, in rows from the top.
    std::vector<float> values;
    /// False for depth, IDs and other data, which half precision would damage.
    bool is_color = true;
};

using Attribute = std::variant<std::string, int, float, glm::mat4>;

/// A rendered frame: linear, with premultiplied alpha.
struct Image {
    /// The whole frame.
    int width = 0, height = 0;
    /// The part of the frame that the channels hold.
    Window window;
    std::vector<Channel> channels;
    /// For the file's header.
    std::map<std::string, Attribute> attributes;

    /// Null where there is no such channel.
    const Channel* find(std::string_view name) const;
};

} // namespace angara::engine
