#include "api/finished.h"

#include "base/error.h"
#include "base/file.h"
#include "image/decode.h"
#include "image/output.h"

namespace angara::engine {

bool is_whole_image(const std::filesystem::path& path) {
    try {
        // Their decoders do without the last bytes.
        const ImageFormat format = output_format(path);
        if (format == ImageFormat::jpeg) return read_file(path).ends_with("\xff\xd9");
        if (format == ImageFormat::png) return read_file(path).ends_with("IEND\xae\x42\x60\x82");
        read_image(path);
        return true;
    } catch (const Error&) {
        return false;
    }
}

} // namespace angara::engine
