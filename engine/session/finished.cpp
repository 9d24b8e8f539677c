#include "session/finished.h"

#include <algorithm>

#include "base/error.h"
#include "base/file.h"
#include "controller/compiled_scene.h"
#include "film/aovs.h"
#include "image/decode.h"
#include "image/output.h"
#include "image/view.h"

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

bool is_finished_image(const std::filesystem::path& path, const RenderSettings& settings) {
    const std::vector<View> views = AovPlan{CompiledScene{}, settings}.views;
    if (output_format(path) != ImageFormat::exr) {
        const auto is_beside = [&](const View& view) { return is_whole_image(view_path(path, view)); };
        return is_whole_image(path) && std::ranges::all_of(views, is_beside);
    }
    try {
        const Image image = read_image(path);
        const auto is_held = [&](const std::string& channel) { return image.find(channel) != nullptr; };
        return std::ranges::all_of(views,
                                   [&](const View& view) { return std::ranges::all_of(view.channels, is_held); });
    } catch (const Error&) {
        return false;
    }
}

} // namespace angara::engine
