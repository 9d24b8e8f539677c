#pragma once

#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "angara/settings.h"
#include "base/math.h"
#include "image/color_space.h"

namespace angara::engine {

struct Channel {
    /// As in an EXR file: "R", "A", "normal.X".
    std::string name;
    /// The image's window, in rows from the top.
    std::vector<float> values;
    /// False for depth, IDs and other data, which half precision would damage.
    bool is_color = true;
};

/// How values become a picture to look at.
enum class ViewKind {
    /// Exposed and tone-mapped.
    light,
    /// Only encoded as sRGB.
    reflectance,
    /// 0 to 1 as it is; -1 to 1; the fractional part.
    share,
    direction,
    repeating,
    /// From the image's least value to its greatest; from white for the nearest; from 0 to the greatest.
    range,
    depth,
    count,
    /// A colour for each ID; those of Cryptomatte's pairs of ID and coverage, mixed.
    id,
    mattes,
};

/// Channels that make one picture besides the main one.
struct View {
    std::string name;
    ViewKind kind = ViewKind::share;
    std::vector<std::string> channels;
    /// The depth where nothing was hit.
    float miss = 0;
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
    std::vector<View> views;
    /// That of the file that it was read from, if it is one of these. The channels are in Rec. 709 whatever it is.
    ColorSpace file_space = ColorSpace::rec709;

    /// Null where there is no such channel.
    const Channel* find(std::string_view name) const;
};

} // namespace angara::engine
