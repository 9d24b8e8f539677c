#pragma once

#include "angara/settings.h"
#include "image/bitmap.h"

namespace angara::engine {

/// An 8-bit RGB picture to draw on. Colours are as stored, from 0 to 1, and whatever lies outside is left out.
class Canvas {
public:
    Canvas(const glm::ivec2& size, const vec3& color);

    const Bitmap& bitmap() const { return bitmap_; }

    void blend(int x, int y, const vec3& color, float opacity = 1);
    void fill(const Window& box, const vec3& color, float opacity = 1);
    /// Two pixels wide.
    void line(const glm::dvec2& from, const glm::dvec2& to, const vec3& color);
    /// A line of text on a plate, moved to where all of it shows. Only ASCII has letters.
    void label(glm::ivec2 top_left, std::string_view text, const vec3& color, const vec3& plate);
    /// Copies the top left `place.width` by `place.height` pixels of a picture.
    void paste(const Bitmap& picture, const Window& place);

    static constexpr int label_height = 11;

private:
    Bitmap bitmap_;
};

} // namespace angara::engine
