#include "image/decode.h"

#include "base/error.h"
#include "base/file.h"
#include "base/file_probe.h"
#include "base/isolated.h"
#include "image/exr.h"
#include "image/float_bitmap.h"
#include "image/jpeg_decoder.h"
#include "image/oiio.h"
#include "image/pfm.h"
#include "image/raw_bitmap.h"
#include "image/stb.h"

namespace angara::engine {
namespace {

Bitmap decode_plain(std::string_view bytes, const std::string& name, ReaderPool& readers) {
    try {
        if (is_raw_bitmap(bytes)) return decode_raw_bitmap(bytes);
        if (is_jpeg(bytes)) return decode_jpeg(bytes);
        return needs_oiio(bytes) ? decode_with_oiio(bytes, readers) : decode_with_stb(bytes, readers);
    } catch (const Error& error) {
        fail(error.kind(), "{}: {}", name, error.what());
    }
}

} // namespace

DecodedBitmap decode_bitmap(std::string_view bytes, const std::string& name, std::optional<BitmapUse> use) {
    ReaderPool readers;
    return decode_bitmap(bytes, name, readers, use);
}

DecodedBitmap decode_bitmap(std::string_view bytes, const std::string& name, ReaderPool& readers,
                            std::optional<BitmapUse> use) {
    if (is_exr(bytes)) return bitmap_of(decode_stored_exr(bytes, name), name, use);
    if (is_pfm(bytes)) return bitmap_of({decode_pfm(bytes, name)}, name, use);
    DecodedBitmap decoded{decode_plain(bytes, name, readers)};
    decoded.bitmap.name = name;
    decoded.repaired_texels = blacken_non_finite_texels(decoded.bitmap);
    return decoded;
}

Image read_image(const std::filesystem::path& path) {
    // A large file of another kind is refused without being read.
    std::string bytes = read_start(path, 16);
    if (bytes.empty() || is_exr(bytes) || is_pfm(bytes)) bytes = read_file(path);
    if (is_exr(bytes)) return decode_exr(bytes, path.string());
    if (is_pfm(bytes)) return decode_pfm(bytes, path.string());
    fail(ErrorKind::input, "{}: not an EXR or PFM image", path.string());
}

} // namespace angara::engine
