#include "dataset/contact_sheet.h"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

#include "base/file.h"
#include "base/first_error.h"
#include "dataset/canvas.h"
#include "dataset/view_images.h"
#include "image/decode.h"
#include "image/png.h"
#include "image/shrink.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;
using glm::dvec2;
using glm::ivec2;

constexpr ivec2 tile_size{480, 360};
constexpr int gap = 4;
constexpr std::size_t most_tiles = 16;
constexpr vec3 paper{0.12f}, black{0}, white{1};

Bitmap read_bitmap(const fs::path& path) { return decode_bitmap(read_file(path), path.string()).bitmap; }

/// Hues that are a golden angle apart, so that near numbers differ most.
vec3 color_of(std::size_t instance) {
    const float hue = glm::fract(0.618034f * static_cast<float>(instance));
    const vec3 pure = glm::clamp(glm::abs(6.0f * glm::fract(hue + vec3{0, 2, 1} / 3.0f) - 3.0f) - 1.0f, 0.0f, 1.0f);
    return glm::mix(white, pure, 0.75f);
}

/// One view, as large as fits into the middle of a tile.
class Tile {
public:
    explicit Tile(const Intrinsics& lens)
        : lens_(lens), zoom_(std::min(1.0 * tile_size.x / lens.width, 1.0 * tile_size.y / lens.height)),
          size_(glm::max(glm::round(zoom_ * dvec2{lens.width, lens.height}), 1.0)), corner_((tile_size - size_) / 2) {}

    Canvas& canvas() { return canvas_; }

    void draw_picture(Bitmap picture) {
        if (zoom_ < 1) picture = shrink(picture, std::max(size_.x, size_.y), Content::color);
        const ivec2 size{picture.width, picture.height};
        for_each_pixel([&](const ivec2& at) {
            const ivec2 from = (2 * at + 1) * size / (2 * size_);
            vec4 texel = picture.texel(from.x, from.y);
            for (int channel = 0; picture.type == SampleType::float32 && channel < 3; ++channel)
                texel[channel] = linear_to_srgb(std::clamp(texel[channel], 0.0f, 1.0f));
            canvas_.blend(corner_.x + at.x, corner_.y + at.y, glm::mix(vec3{0.5f}, vec3{texel}, texel.a));
        });
    }

    /// A tint, with a line along its edge.
    void draw_mask(const BoxMask& mask, const vec3& color) {
        const auto covers = [&](const ivec2& at) {
            const ivec2 from{glm::floor((dvec2{at} + 0.5) / zoom_)};
            return mask.has(from.x, from.y);
        };
        const Window box = placed(mask.box);
        for (int y = box.y; y < box.y + box.height; ++y) {
            for (int x = box.x; x < box.x + box.width; ++x) {
                const ivec2 at = ivec2{x, y} - corner_;
                if (!covers(at)) continue;
                const bool is_inside = covers(at + ivec2{1, 0}) && covers(at - ivec2{1, 0}) &&
                                       covers(at + ivec2{0, 1}) && covers(at - ivec2{0, 1});
                canvas_.blend(x, y, color, is_inside ? 0.25f : 1);
            }
        }
    }

    void draw_box(const Window& pixels, const vec3& color) {
        const auto [x, y, width, height] = placed(pixels);
        for (const int row : {y, y + height - 1}) canvas_.fill({x, row, width, 1}, color);
        for (const int column : {x, x + width - 1}) canvas_.fill({column, y, 1, height}, color);
    }

    void draw_name(const Window& pixels, std::string_view name, const vec3& color) {
        const Window box = placed(pixels);
        canvas_.label({box.x, box.y - Canvas::label_height}, name, black, color);
    }

    /// X, Y and Z in red, green and blue, from the middle of the model's box.
    void draw_axes(const LabeledModel& model, const dmat4& to_camera, double scale) {
        const dvec3 middle{to_camera * glm::dvec4{0.5 * scale * (model.low + model.high), 1}};
        const double length = 0.5 * scale * max_component(vec3{model.high - model.low});
        const auto on_tile = [&](const dvec3& point) {
            return dvec2{corner_} +
                   zoom_ * (dvec2{lens_.fx, lens_.fy} * dvec2{point} / point.z + dvec2{lens_.cx, lens_.cy});
        };
        for (int axis = 0; axis < 3; ++axis) {
            const dvec3 tip = middle + length * dvec3{to_camera[axis]};
            vec3 color{0.15f};
            color[axis] = 1;
            if (middle.z > 0 && tip.z > 0) canvas_.line(on_tile(middle), on_tile(tip), color);
        }
    }

private:
    template <typename Visit>
    void for_each_pixel(const Visit& visit) const {
        for (int y = 0; y < size_.y; ++y) {
            for (int x = 0; x < size_.x; ++x) visit(ivec2{x, y});
        }
    }

    Window placed(const Window& box) const {
        const ivec2 low{glm::floor(zoom_ * dvec2{box.x, box.y})};
        const ivec2 end = glm::min(ivec2{glm::ceil(zoom_ * dvec2{box.x + box.width, box.y + box.height})}, size_);
        return {corner_.x + low.x, corner_.y + low.y, end.x - low.x, end.y - low.y};
    }

    const Intrinsics lens_;
    const double zoom_;
    const ivec2 size_, corner_;
    Canvas canvas_{tile_size, paper};
};

/// The font has only ASCII, so any other name comes after its ID, which tells it from others of its length.
std::string caption_of(const Categories& categories, std::size_t id) {
    const std::string& name = categories.names()[id - 1];
    const bool is_ascii = std::ranges::all_of(name, [](unsigned char byte) { return byte < 0x80; });
    return is_ascii ? name : fmt::format("{}: {}", id, name);
}

Bitmap draw_view(const Dataset& dataset, std::size_t view, const ViewLabels& labels) {
    const ViewLayout layout = dataset.layout(view, labels);
    if (layout.camera.intrinsics.width == 0) return {};
    Tile tile{layout.camera.intrinsics};
    tile.draw_picture(read_bitmap(dataset.options().folder / image_kinds(dataset).front().path(view)));
    for (const Region& region : labels.regions)
        tile.draw_mask(decoded(region, layout.camera.intrinsics.height), color_of(region.instance));
    for (const Region& region : labels.regions) {
        const InstanceLabel& instance = layout.instance(region.instance);
        tile.draw_axes(dataset.models()[instance.model], layout.model_to_camera(region.instance), instance.scale);
        tile.draw_box(region.box, color_of(region.instance));
    }
    // Last, so that no line crosses them.
    for (const Region& region : labels.regions) {
        const std::string caption = caption_of(dataset.categories(), layout.instance(region.instance).category_id);
        tile.draw_name(region.box, caption, color_of(region.instance));
    }
    tile.canvas().label({0, tile_size.y}, fmt::format("view {}", view), white, black);
    return tile.canvas().bitmap();
}

/// Of `available` tiles, an even choice. One whose files cannot be read stays empty.
void write_sheet(const fs::path& folder, std::size_t available, const std::function<Bitmap(std::size_t)>& draw) {
    const int count = static_cast<int>(std::min(available, most_tiles));
    if (count == 0) return;
    const int columns = static_cast<int>(std::ceil(std::sqrt(count))), rows = (count + columns - 1) / columns;
    Canvas sheet{ivec2{columns, rows} * (tile_size + gap) - gap, black};
    tbb::parallel_for(0, count, [&](int index) {
        const ivec2 corner = ivec2{index % columns, index / columns} * (tile_size + gap);
        error_of([&] { sheet.paste(draw(index * available / count), {corner.x, corner.y, tile_size.x, tile_size.y}); });
    });
    write_file_atomically(folder / contact_sheet_name, encode_png(sheet.bitmap()));
}

} // namespace

void write_contact_sheet(const Dataset& dataset, const ListedViews& listed) {
    write_sheet(dataset.options().folder, listed.views.size(), [&](std::size_t index) {
        return draw_view(dataset, listed.views[index], listed.labels_of(listed.views[index]));
    });
}

void write_overview_sheet(const fs::path& folder, const std::vector<std::string>& subfolders) {
    write_sheet(folder, subfolders.size(), [&](std::size_t index) {
        Canvas tile{tile_size, paper};
        tile.paste(read_bitmap(folder / subfolders[index] / contact_sheet_name), {0, 0, tile_size.x, tile_size.y});
        tile.label(tile_size, subfolders[index], white, black);
        return tile.bitmap();
    });
}

} // namespace angara::engine
