// What an EXR file's header says about its colours, and the matrices between its primaries and Rec. 709.
#pragma once

#include <optional>

#include <ImfForward.h>
#include <glm/mat3x3.hpp>

#include "image/image.h"

namespace angara::engine {

/// The attribute of the Color Interop Forum that names a colour space, which Blender 5 and OpenImageIO 3 go by.
inline constexpr const char* interop_attribute = "colorInteropID";

/// From the file's RGB to Rec. 709, with its white adapted to D65. Nothing where the values stay as they are: the file
/// is in Rec. 709, or says nothing, or its chromaticities describe no colour space.
std::optional<glm::dmat3> to_rec709(const Imf::Header& header);

glm::dmat3 from_rec709(ColorSpace space);

/// The space that has this matrix to Rec. 709, or else Rec. 709.
ColorSpace space_with(const glm::dmat3& to_rec709);

void declare_color_space(Imf::Header& header, ColorSpace space);

/// Converts every layer that has R, G and B, but those whose names are known to stand for data.
void convert_colors(Image& image, const glm::dmat3& matrix);

} // namespace angara::engine
