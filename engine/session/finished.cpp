#include "session/finished.h"

#include "base/error.h"
#include "base/file.h"
#include "image/decode.h"
#include "image/output.h"

namespace angara::engine {

bool is_whole_image(const std::filesystem::path& path) {
    try {
        switch (output_format(path)) {
        // Their decoders do without the last bytes.
        case ImageFormat::jpeg: return read_file(path).ends_with("\xff\xd9");
        case ImageFormat::png: return read_file(path).ends_with("IEND\xae\x42\x60\x82");
        case ImageFormat::tiff: decode_bitmap(read_file(path), path.string()); break;
        case ImageFormat::exr:
        case ImageFormat::pfm: read_image(path); break;
        }
        return true;
    } catch (const Error&) {
        return false;
    }
}

} // namespace angara::engine
