#include "dataset/yolo.h"

#include <utf8cpp/utf8.h>

#include "base/file.h"
#include "dataset/outlines.h"
#include "dataset/view_images.h"

namespace angara::engine {
namespace {

/// In ASCII. JSON's escapes would not do: YAML does not join surrogate pairs.
std::string yaml_string(const std::string& text) {
    std::string quoted = "\"";
    for (const std::uint32_t code : utf8::utf8to32(utf8::replace_invalid(text))) {
        const bool is_plain = code >= ' ' && code <= '~' && code != '"' && code != '\\';
        quoted += is_plain ? std::string(1, static_cast<char>(code)) : fmt::format("\\U{:08x}", code);
    }
    return quoted + '"';
}

} // namespace

std::string yolo_labels(const ViewLayout& layout, const std::vector<Region>& regions, bool as_outlines) {
    const Intrinsics& lens = layout.camera.intrinsics;
    std::string text;
    const auto add_pair = [&](double x, double y) {
        text += fmt::format(" {:.6f} {:.6f}", x / lens.width, y / lens.height);
    };
    for (const Region& region : regions) {
        text += std::to_string(layout.instance(region.instance).category_id - 1);
        if (const Window& box = region.box; !as_outlines) {
            add_pair(box.x + 0.5 * box.width, box.y + 0.5 * box.height);
            add_pair(box.width, box.height);
        } else {
            for (const glm::ivec2& corner : joined(find_outlines(decoded(region, lens.height))))
                add_pair(corner.x, corner.y);
        }
        text += '\n';
    }
    return text;
}

void write_yolo_lists(const Dataset& dataset, std::span<const std::size_t> views) {
    const std::filesystem::path& folder = dataset.options().folder;
    const ImageKind color = image_kinds(dataset).front();
    std::string images;
    for (const std::size_t view : views) images += "./" + color.path(view) + '\n';
    write_file_atomically(folder / yolo_image_list, images);

    const std::vector<std::string>& names = dataset.categories().names();
    std::string text = fmt::format("train: {0}\n# Put pictures here that training does not see.\nval: {0}\nnc: {1}\n"
                                   "names:\n",
                                   yolo_image_list, names.size());
    for (std::size_t index = 0; index < names.size(); ++index)
        text += fmt::format("  {}: {}\n", index, yaml_string(names[index]));
    write_file_atomically(folder / yolo_description, text);
}

} // namespace angara::engine
