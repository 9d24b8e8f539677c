#include "dataset/view_images.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <limits>

#include <tbb/parallel_for.h>

#include "base/file.h"
#include "dataset/bop.h"
#include "dataset/silhouette.h"
#include "dataset/yolo.h"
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

std::string png_of(const Image& image, int channels, const Samples& samples) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span{samples});
    const Bitmap bitmap{"", image.width, image.height, channels, SampleType::uint16, {bytes.begin(), bytes.end()}};
    return encode_png(bitmap);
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

/// A view that the model happens to fill keeps its alpha, so that all have the same channels.
bool has_alpha(const Dataset& dataset) { return dataset.settings().transparent && !dataset.output().background; }

void write_color(const fs::path& path, const Image& image, const OutputOptions& output, bool with_alpha) {
    if (output_format(path) == ImageFormat::png) {
        write_file_atomically(path, encode_developed_png(develop(image, output, with_alpha), output));
    } else {
        Image color = only(image, {"R", "G", "B", "A", "shadow.A"});
        std::ranges::copy_if(image.channels, std::back_inserter(color.channels),
                             [](const Channel& channel) { return is_compositing_channel(channel.name); });
        write_image(path, color, output);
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

/// Nothing where none of it is within the frame.
std::optional<WholeRegion> find_whole(const StagedView& staged, std::uint16_t number, const Region* visible) {
    const Intrinsics& lens = staged.camera.intrinsics;
    const BoxMask mask = find_silhouette(staged.instances->instances()[number - 1].parts, staged.camera,
                                         visible != nullptr ? decoded(*visible, lens.height) : BoxMask{});
    WholeRegion whole{encoded(number, mask, lens.width, lens.height)};
    if (whole.in_frame.area == 0) return {};
    glm::ivec2 low{std::numeric_limits<int>::max()}, high{std::numeric_limits<int>::min()};
    mask.for_each_pixel([&](int x, int y) {
        low = glm::min(low, {x, y});
        high = glm::max(high, {x, y});
        ++whole.area;
    });
    whole.box = {low.x, low.y, high.x - low.x + 1, high.y - low.y + 1};
    return whole;
}

class ViewWriter {
public:
    ViewWriter(const Dataset& dataset, const StagedView& staged, const Image& image)
        : dataset_(dataset), staged_(staged), image_(image), kinds_(image_kinds(dataset)) {
        if (const Channel* ids = image.find("object-id.id")) mask_ = staged.instances->mask(ids->values);
    }

    ViewFindings write() {
        // A thread for each file, so that a view waits for the disk once, and the threads that compress never do.
        std::vector<std::future<void>> writes;
        const auto begin_writes = [&](bool of_labels) {
            for (const ImageKind& kind : kinds_) {
                if (is_labels(kind) == of_labels)
                    writes.push_back(std::async(std::launch::async, &ViewWriter::write_file, this, kind));
            }
        };
        begin_writes(false);
        if (dataset_.needs_regions()) found_.labels.regions = find_regions(mask_, image_.width, image_.height);
        begin_writes(true);
        if (dataset_.needs_wholes()) find_wholes();
        const BopView bop{dataset_, staged_.view};
        if (dataset_.has(DatasetProduct::bop)) {
            bop.make_folders();
            bop.write_masks(found_.labels, {image_.width, image_.height});
        }
        for (std::future<void>& file : writes) file.get();
        if (dataset_.has(DatasetProduct::bop)) write_bop_pictures(bop);
        if (dataset_.shared_instances() == nullptr) {
            found_.labels.camera = staged_.camera;
            found_.labels.instances = staged_.instances->labels();
        }
        return std::move(found_);
    }

private:
    static bool is_labels(const ImageKind& kind) { return kind.extension == ".txt"; }

    fs::path path_of(const ImageKind& kind) const { return dataset_.options().folder / kind.path(staged_.view); }
    std::string depth_png() { return png_of(image_, 1, millimetres(image_.find("Z")->values, found_.is_too_deep)); }

    glm::mat3 normal_space() const {
        const glm::mat3 to_world{staged_.camera.to_world};
        return dataset_.options().normals_in_camera_space ? glm::transpose(to_world) : glm::mat3{1};
    }

    void write_file(const ImageKind& kind) {
        const fs::path path = path_of(kind);
        const OutputOptions& output = staged_.output;
        const float miss = dataset_.settings().depth_miss;
        using enum DatasetProduct;
        if (!kind.product) return write_image(path, with_depth_miss(image_, miss), output);
        if (kind.product == color) return write_color(path, image_, output, has_alpha(dataset_));
        if (kind.product == depth) return write_image(path, with_depth_miss(only(image_, {"Z"}), miss), output);
        if (kind.product == depth_mm) return write_file_atomically(path, depth_png());
        if (kind.product == masks) return write_file_atomically(path, png_of(image_, 1, mask_));
        if (kind.product == normals)
            return write_file_atomically(path, png_of(image_, 3, encoded_normals(image_, normal_space())));
        write_file_atomically(path, yolo_labels({staged_.camera, staged_.instances->labels()}, found_.labels.regions,
                                                kind.product == yolo_seg));
    }

    void find_wholes() {
        std::vector<std::optional<WholeRegion>> wholes(staged_.instances->instances().size());
        tbb::parallel_for(std::size_t{1}, wholes.size() + 1, [&](std::size_t number) {
            wholes[number - 1] = find_whole(staged_, number, found_.labels.region_of(number));
        });
        for (std::optional<WholeRegion>& whole : wholes) {
            if (whole) found_.labels.wholes.push_back(std::move(*whole));
        }
    }

    /// Copies of the set's own files, where those are what BOP asks for.
    void write_bop_pictures(const BopView& bop) {
        const std::string& extension = dataset_.options().extension;
        const bool has_color =
            extension == ".jpg" || (extension == ".png" && !has_alpha(dataset_) && staged_.output.bit_depth == 8);
        write_bop_file(bop.color(), has_color
                                        ? read_file(path_of(kinds_.front()))
                                        : encode_developed_png(develop_opaque(image_, staged_.output), staged_.output));
        const auto depth = std::ranges::find(kinds_, DatasetProduct::depth_mm, &ImageKind::product);
        write_bop_file(bop.depth(), depth != kinds_.end() ? read_file(path_of(*depth)) : depth_png());
    }

    const Dataset& dataset_;
    const StagedView& staged_;
    const Image& image_;
    const std::vector<ImageKind> kinds_;
    Samples mask_;
    ViewFindings found_;
};

} // namespace

std::vector<ImageKind> image_kinds(const Dataset& dataset) {
    std::vector<ImageKind> kinds{{DatasetProduct::color, "images", dataset.options().extension, "file_path"},
                                 {DatasetProduct::depth_mm, "depth_mm", ".png", "depth_file_path"},
                                 {DatasetProduct::depth, "depth", ".exr", "float_depth_file_path"},
                                 {DatasetProduct::normals, "normals", ".png", "normal_file_path"},
                                 {DatasetProduct::masks, "masks", ".png", "instance_file_path"},
                                 {std::nullopt, "layers", ".exr", "layers_file_path"},
                                 {DatasetProduct::yolo, "labels", ".txt", "yolo_file_path"},
                                 {DatasetProduct::yolo_seg, "labels", ".txt", "yolo_file_path"}};
    std::erase_if(kinds, [&](const ImageKind& kind) {
        return kind.product ? !dataset.has(*kind.product) : !dataset.has_layers();
    });
    return kinds;
}

ViewFindings write_view_images(const Dataset& dataset, const StagedView& staged, Image& image) {
    undo_pixel_aspect(image, staged.camera);
    return ViewWriter{dataset, staged, image}.write();
}

} // namespace angara::engine
