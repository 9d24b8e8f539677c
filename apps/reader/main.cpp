// angara-reader: runs Assimp, OpenImageIO, OpenVDB and stb_image's rarer decoders for the library, and compiles kernels
// beside it. See base/isolated.h.
//
// | Task | Arguments | Bytes | Result |
// |---|---|---|---|
// | "assimp" | | A DAE file with materials and lamps | assimp::Looks |
// | "compile" | A driver's library or ""; a device's name, driver and UUID; flags | Source | A binary |
// | "stb" | | An image | Bitmap |
// | "vdb" | The module's path | A .vdb or .nvdb file | GridFile |
// | "oiio-load" | The module's path; what needs it, for messages | | true |
// | "oiio-decode" | The same two; the name of OpenImageIO's reader | An image | Bitmap |
// | "oiio-tiff" | The same two | A raw bitmap | A TIFF file |
// | "ocio-check" | The same two; a config, a display, a view and a look | | A text that stands for the transform |
// | "ocio-apply" | The same six | Linear colours | The display's colours |
#include <dlfcn.h>

#include "device/compiler_process.h"
#include "image/bitmap_wire.h"
#include "image/oiio.h"
#include "image/raw_bitmap.h"
#include "image/size_limit.h"
#include "image/stb.h"
#include "import/assimp/looks_wire.h"
#include "reader/assimp/looks.h"
#include "reader/memory_file.h"
#include "reader/oiio/module.h"
#include "reader/oiio/ocio.h"
#include "reader/serve.h"
#include "reader/vdb/module.h"

namespace angara::reader {
namespace {

using namespace engine;

/// Null where that fails; `dlerror` then says why.
const void* module_entry(const std::string& path, const char* symbol) {
    void* library = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    return library != nullptr ? ::dlsym(library, symbol) : nullptr;
}

const OiioModule& load_module(const std::string& path, const std::string& subject) {
    const void* entry = module_entry(path, oiio_module_symbol);
    if (entry == nullptr) refuse_without_oiio(subject, ::dlerror());
    return *static_cast<const OiioModule*>(entry);
}

engine::Bitmap decode_image(const OiioModule& module, const std::string& format, const std::string& reader,
                            std::string_view bytes) {
    try {
        if (reader == "webp") return module.decode_webp(bytes, check_image_size);
        return module.decode(reader.c_str(), MemoryFile{bytes}.path(), check_image_size);
    } catch (const Error&) {
        throw;
    } catch (const std::runtime_error& error) {
        fail(ErrorKind::input, "not a readable {} image: {:.200}", format, error.what());
    }
}

Task prepare_ocio(const ReaderRequest& request) {
    const std::vector<std::string>& arguments = request.arguments;
    const auto* module = static_cast<const OcioModule*>(module_entry(arguments.at(0), ocio_module_symbol));
    if (module == nullptr) refuse_without_oiio(arguments.at(1), "that was built without OpenColorIO");
    const OcioView view{arguments.at(2), arguments.at(3), arguments.at(4), arguments.at(5)};
    if (request.task == "ocio-check")
        return [=](std::string_view /*bytes*/) { return reply_with(module->check(view)); };
    return [=](std::string_view bytes) { return reply_with(module->apply(view, bytes)); };
}

Task prepare(const ReaderRequest& request) {
    const std::vector<std::string>& arguments = request.arguments;
    if (request.task == "assimp") return [](std::string_view bytes) { return reply_with(assimp::read_looks(bytes)); };
    if (request.task == "vdb") {
        const auto* module = static_cast<const VdbModule*>(module_entry(arguments.at(0), vdb_module_symbol));
        if (module == nullptr) fail(ErrorKind::input, "the module that reads grids does not load: {}", ::dlerror());
        return [=](std::string_view bytes) { return reply_with(module->read(bytes, check_brick_box)); };
    }
    if (request.task == "compile")
        return [&](std::string_view bytes) { return reply_with(compile_for_parent(arguments, bytes)); };
    if (request.task == "stb")
        return [](std::string_view bytes) { return reply_with(decode_with_stb_in_reader(bytes)); };

    const OiioModule& module = load_module(arguments.at(0), arguments.at(1));
    if (request.task.starts_with("ocio-")) return prepare_ocio(request);
    if (request.task == "oiio-decode") {
        return [&](std::string_view bytes) {
            return reply_with(decode_image(module, arguments[1], arguments.at(2), bytes));
        };
    }
    if (request.task == "oiio-tiff")
        return [&](std::string_view bytes) { return reply_with(module.encode_tiff(decode_raw_bitmap(bytes))); };
    return [](std::string_view /*bytes*/) { return reply_with(true); };
}

} // namespace
} // namespace angara::reader

int main() { angara::reader::serve(angara::reader::prepare); }
