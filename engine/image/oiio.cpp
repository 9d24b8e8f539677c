#include "image/oiio.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "image/bitmap_wire.h"
#include "image/raw_bitmap.h"

namespace angara::engine {
namespace {

using namespace std::string_view_literals;

struct Signature {
    std::size_t offset;
    std::string_view bytes;
    /// For people, and for OpenImageIO.
    const char *name, *reader;
};

/// OpenImageIO is told which reader to use. Left to choose, it would try them all, and its video reader opens whatever
/// a playlist names.
constexpr std::array<Signature, 18> signatures{{
    {0, "II*\0"sv, "TIFF", "tiff"},
    {0, "MM\0*"sv, "TIFF", "tiff"},
    {0, "II+\0"sv, "TIFF", "tiff"},
    {0, "MM\0+"sv, "TIFF", "tiff"},
    {0, "DDS ", "DDS", "dds"},
    {8, "WEBPVP8", "WebP", "webp"},
    {4, "ftypavif", "AVIF", "heif"},
    {4, "ftypheic", "HEIF", "heif"},
    {4, "ftypmif1", "HEIF", "heif"},
    {4, "jP  \r\n", "JPEG 2000", "jpeg2000"},
    {0, "SDPX", "DPX", "dpx"},
    {0, "XPDS", "DPX", "dpx"},
    {0, "\x80\x2A\x5F\xD7", "Cineon", "cineon"},
    {0, "\x01\xDA", "SGI", "sgi"},
    {0, "FOR4", "Maya IFF", "iff"},
    {0, "\x53\x80\xF6\x34", "Softimage PIC", "softimage"},
    {30, "\x01\0\0\0"sv, "run-length BMP", "bmp"},
    {30, "\x02\0\0\0"sv, "run-length BMP", "bmp"},
}};

const Signature* find_signature(std::string_view bytes) {
    const auto* found = std::find_if(signatures.begin(), signatures.end(), [&](const Signature& signature) {
        if (signature.reader == "bmp"sv && !bytes.starts_with("BM")) return false;
        return bytes.substr(std::min(signature.offset, bytes.size())).starts_with(signature.bytes);
    });
    return found != signatures.end() ? found : nullptr;
}

ReaderRequest request_for(const char* task, std::string_view subject, std::uint64_t size) {
    return module_request(task, subject, decoding_allowance(size));
}

} // namespace

ReaderRequest module_request(const char* task, std::string_view subject, const Allowance& allowance) {
    const std::optional<std::filesystem::path> module = find_reader_file("angara-oiio.so");
    if (!module) refuse_without_oiio(subject, "angara-oiio.so is neither beside the program nor in ../lib/angara");
    return {task, {module->string(), std::string{subject}}, allowance};
}

ReaderPool& output_readers() {
    static ReaderPool pool;
    return pool;
}

bool needs_oiio(std::string_view bytes) { return find_signature(bytes) != nullptr; }

void refuse_without_oiio(std::string_view subject, std::string_view problem) {
    fail(ErrorKind::input,
         "{} needs the OpenImageIO module, but {}; install the package angara-oiio, build with "
         "libopenimageio-dev, libopencolorio-dev and libwebp-dev, take the bundle of `./dev bundle --full`, or use {}",
         subject, problem, subject == ocio_subject ? "a built-in tone mapping" : "PNG or EXR");
}

void require_oiio(std::string_view subject) { output_readers().run<bool>(request_for("oiio-load", subject, 0), ""); }

Bitmap decode_with_oiio(std::string_view bytes, ReaderPool& readers) {
    const Signature& signature = *find_signature(bytes);
    ReaderRequest request = request_for("oiio-decode", signature.name, bytes.size());
    request.arguments.emplace_back(signature.reader);
    return readers.run<Bitmap>(request, bytes);
}

std::string encode_tiff(const Bitmap& bitmap) {
    const ReaderRequest request = request_for("oiio-tiff", "TIFF", bitmap.samples.size());
    try {
        return output_readers().run<std::string>(request, encode_raw_bitmap(bitmap));
    } catch (const Error& error) {
        fail(ErrorKind::output, "cannot encode the picture as TIFF: {}", error.what());
    }
}

} // namespace angara::engine
