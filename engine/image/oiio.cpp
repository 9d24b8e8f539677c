#include "image/oiio.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <vector>

#include <dlfcn.h>
#include <link.h>

#include "image/bitmap_wire.h"
#include "image/oiio/module.h"
#include "image/size_limit.h"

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

struct Loaded {
    const OiioModule* module = nullptr;
    std::string problem;
};

/// The name by which libangara was loaded; empty where this code is part of a program.
std::string_view library_file() {
    Dl_info symbol{};
    void* map = nullptr;
    if (::dladdr1(&signatures, &symbol, &map, RTLD_DL_LINKMAP) == 0) return "";
    return static_cast<const link_map*>(map)->l_name;
}

Loaded load() {
    std::error_code error;
    const std::string_view library_name = library_file();
    const auto folder = (library_name.empty() ? std::filesystem::read_symlink("/proc/self/exe", error)
                                              : std::filesystem::canonical(library_name, error))
                            .parent_path();
    if (error) return {nullptr, "the system does not say where the program is"};
    std::vector<std::filesystem::path> places{folder, folder.parent_path() / "lib/angara"};
    // As from /usr/lib/x86_64-linux-gnu.
    if (folder.parent_path().filename() == "lib") places.push_back(folder.parent_path() / "angara");
    for (const std::filesystem::path& place : places) {
        const std::filesystem::path path = place / oiio_module_file;
        if (!std::filesystem::exists(path, error)) continue;
        void* library = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
        const void* entry = library != nullptr ? ::dlsym(library, oiio_module_symbol) : nullptr;
        if (entry == nullptr) return {nullptr, ::dlerror()};
        return {static_cast<const OiioModule*>(entry)};
    }
    return {nullptr, fmt::format("{} is neither beside the program nor in ../lib/angara", oiio_module_file)};
}

/// Its functions are called in child processes only: OpenImageIO crashes on some damaged files, and this way none of
/// its locks is ever held at a fork.
const OiioModule& module_for(std::string_view subject) {
    static const Loaded loaded = load();
    if (loaded.module == nullptr) {
        fail(ErrorKind::input,
             "{} needs the OpenImageIO module, but {}; install the package angara-oiio, build with "
             "libopenimageio-dev and libwebp-dev, take the bundle of `./dev bundle --full`, or use PNG or EXR",
             subject, loaded.problem);
    }
    return *loaded.module;
}

} // namespace

bool needs_oiio(std::string_view bytes) { return find_signature(bytes) != nullptr; }

void require_oiio(std::string_view subject) { module_for(subject); }

Bitmap decode_with_oiio(std::string_view bytes) {
    const Signature& signature = *find_signature(bytes);
    const OiioModule& module = module_for(signature.name);
    return isolated(decoding_allowance(bytes.size()), [&] {
        try {
            if (signature.reader == "webp"sv) return module.decode_webp(bytes, check_image_size);
            return module.decode(signature.reader, path_to_copy_of(bytes), check_image_size);
        } catch (const Error&) {
            throw;
        } catch (const std::runtime_error& error) {
            fail(ErrorKind::input, "not a readable {} image: {:.200}", signature.name, error.what());
        }
    });
}

std::string encode_tiff(const Bitmap& bitmap) {
    const OiioModule& module = module_for("TIFF");
    try {
        return isolated(decoding_allowance(bitmap.samples.size()), [&] { return module.encode_tiff(bitmap); });
    } catch (const Error& error) {
        fail(ErrorKind::output, "cannot encode the picture as TIFF: {}", error.what());
    }
}

} // namespace angara::engine
