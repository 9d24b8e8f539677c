// Formats that need OpenImageIO, which runs in the reader (base/isolated.h) as an optional module.
#pragma once

#include <string>
#include <string_view>

#include "base/isolated.h"
#include "image/bitmap.h"

namespace angara::engine {

/// The subject of the requests for OpenColorIO.
inline constexpr std::string_view ocio_subject = "OpenColorIO";

/// For the task of the reader with this name. `subject` starts the error where there is no module.
ReaderRequest module_request(const char* task, std::string_view subject, const Allowance& allowance);

/// The readers that help to write pictures. They last, so that the frames of a sequence do not each wait for the module
/// to load.
ReaderPool& output_readers();

/// Whether the file starts as one of the module's formats does.
bool needs_oiio(std::string_view bytes);

/// Throws an input error that starts with `subject` and says how to get the module, unless it loads.
void require_oiio(std::string_view subject);
/// Throws that error.
[[noreturn]] void refuse_without_oiio(std::string_view subject, std::string_view problem);

/// The first image of the file, with straight alpha. Errors leave the file's name out.
Bitmap decode_with_oiio(std::string_view bytes, ReaderPool& readers);

/// Encodes samples of 8 or 16 bits, with straight alpha.
std::string encode_tiff(const Bitmap& bitmap);

} // namespace angara::engine
