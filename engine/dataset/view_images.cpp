#include "dataset/view_images.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <limits>

#include "base/file.h"
#include "image/composite.h"
#include "image/develop.h"
#include "image/png.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

using Samples = std::vector<std::uint16_t>;
constexpr float largest_sample = std::numeric_limits<std::uint16_t>::max();

// NOLINTNEXTLINE(bugprone-incorrect-roundings): the value is never negative, and lrint is a call.
std::uint16_t rounded(double value) { return static_cast<std::uint16_t>(value + 0.5); }

void write_png(const fs::path& path, const Image& image, int channels, const Samples& samples) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span{samples});
    const Bitmap bitmap{"", image.width, image.height, channels, SampleType::uint16, {bytes.begin(), bytes.end()}};
    write_file_atomically(path, encode_png(bitmap));
}

/// Without the header's tables of IDs, which can be larger than the pixels.
Image only(const Image& image, std::initializer_list<std::string_view> channels) {
    Image part{image.width, image.height, image.window};
    for (const std::string_view name : channels) {
        if (const Channel* channel = image.find(name)) part.channels.push_back(*channel);
    }
    for (const auto& attribute : image.attributes) {
        if (!attribute.first.ends_with("-id") && !attribute.first.starts_with("cryptomatte"))
            part.attributes.insert(attribute);
    }
    return part;
}

void write_color(const fs::path& path, const Image& image, const Shot& shot) {
    if (output_format(path) == ImageFormat::png) {
        // A view that the model happens to fill keeps its alpha, so that all have the same channels.
        const bool with_alpha = shot.settings.transparent && !shot.output.background;
        write_file_atomically(path, encode_png(develop(image, shot.output, with_alpha)));
    } else {
        Image color = only(image, {"R", "G", "B", "A", "shadow.A"});
        std::ranges::copy_if(image.channels, std::back_inserter(color.channels),
                             [](const Channel& channel) { return is_compositing_channel(channel.name); });
        write_image(path, color, shot.output);
    }
}

/// As with a sensor, 0 stands for no reading: nothing was hit, or it is too far away.
Samples millimetres(const std::vector<float>& depths, bool& is_too_deep) {
    Samples samples(depths.size());
    for (std::size_t pixel = 0; pixel < samples.size(); ++pixel) {
        const double depth = 1000.0 * depths[pixel];
        if (depth >= largest_sample + 0.5) {
            is_too_deep = true;
        } else if (depth > 0) {
            samples[pixel] = rounded(std::max(depth, 1.0));
        }
    }
    return samples;
}

/// Of unit length, and black where the depth has no hit.
Samples encoded_normals(const Image& image, const glm::mat3& to_space) {
    const std::vector<float>&x = image.find("normal.X")->values, &y = image.find("normal.Y")->values,
          &z = image.find("normal.Z")->values, &depths = image.find("Z")->values;
    Samples samples(3 * depths.size());
    for (std::size_t pixel = 0; pixel < depths.size(); ++pixel) {
        const vec3 mean = to_space * vec3{x[pixel], y[pixel], z[pixel]};
        const float length = glm::length(mean);
        if (!(depths[pixel] > 0 && length > 0)) continue;
        const vec3 encoded = largest_sample * glm::clamp(0.5f + 0.5f * mean / length, 0.0f, 1.0f);
        for (int axis = 0; axis < 3; ++axis) samples[3 * pixel + axis] = rounded(encoded[axis]);
    }
    return samples;
}

Image with_depth_miss(Image image, float miss) {
    for (Channel& channel : image.channels) {
        if (channel.name == "Z" || channel.name == "distance.Y") std::ranges::replace(channel.values, 0.0f, miss);
    }
    return image;
}

} // namespace

std::vector<ImageKind> image_kinds(const Dataset& dataset) {
    std::vector<ImageKind> kinds{{DatasetProduct::color, "images", dataset.options().extension, "file_path"},
                                 {DatasetProduct::depth_mm, "depth_mm", ".png", "depth_file_path"},
                                 {DatasetProduct::depth, "depth", ".exr", "float_depth_file_path"},
                                 {DatasetProduct::normals, "normals", ".png", "normal_file_path"},
                                 {DatasetProduct::masks, "masks", ".png", "instance_file_path"},
                                 {std::nullopt, "layers", ".exr", "layers_file_path"}};
    std::erase_if(kinds, [&](const ImageKind& kind) {
        return kind.product ? !dataset.has(*kind.product) : !dataset.has_layers();
    });
    return kinds;
}

ViewFindings write_view_images(const Dataset& dataset, std::size_t view, Image& image, const fs::path& folder) {
    const Shot& shot = dataset.shot();
    const Pinhole pinhole = dataset.camera(view);
    undo_pixel_aspect(image, pinhole);
    const glm::mat3 normal_space =
        dataset.options().normals_in_camera_space ? glm::transpose(glm::mat3{pinhole.to_world}) : glm::mat3{1};
    const Channel* ids = image.find("object-id.id");
    const Samples mask = ids != nullptr ? dataset.instances().mask(ids->values) : Samples{};

    ViewFindings found;
    const auto write = [&](const ImageKind& kind) {
        const fs::path path = folder / kind.path(view);
        const float miss = shot.settings.depth_miss;
        if (!kind.product) return write_image(path, with_depth_miss(image, miss), shot.output);
        switch (*kind.product) {
        case DatasetProduct::color: write_color(path, image, shot); break;
        case DatasetProduct::depth: write_image(path, with_depth_miss(only(image, {"Z"}), miss), shot.output); break;
        case DatasetProduct::depth_mm:
            write_png(path, image, 1, millimetres(image.find("Z")->values, found.is_too_deep));
            break;
        case DatasetProduct::normals: write_png(path, image, 3, encoded_normals(image, normal_space)); break;
        case DatasetProduct::masks: write_png(path, image, 1, mask); break;
        case DatasetProduct::coco: break;
        }
    };
    // A thread for each file, so that a view waits for the disk once, and the threads that compress never do.
    std::vector<std::future<void>> writes;
    for (const ImageKind& kind : image_kinds(dataset)) writes.push_back(std::async(std::launch::async, write, kind));
    if (dataset.has(DatasetProduct::coco)) found.regions = find_regions(mask, image.width, image.height);
    for (std::future<void>& file : writes) file.get();
    return found;
}

} // namespace angara::engine
