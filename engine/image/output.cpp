#include "image/output.h"

#include <algorithm>

#include <glm/vector_relational.hpp>

#include "base/error.h"
#include "base/file.h"
#include "base/first_error.h"
#include "base/text.h"
#include "image/composite.h"
#include "image/develop.h"
#include "image/exr.h"
#include "image/jpeg.h"
#include "image/ocio.h"
#include "image/oiio.h"
#include "image/output_fields.h"
#include "image/pfm.h"
#include "image/view.h"

namespace angara::engine {
namespace {

void check_values(const OutputOptions& options) {
    check_bit_depth(options.bit_depth);
    check_fields(output_fields, options);
    check_exr_compression(options.compression);
}

void check_channels(const std::filesystem::path& path, const Image& image, ImageFormat format) {
    if (image.window.width < 1 || image.window.height < 1 || image.channels.empty()) {
        fail(ErrorKind::input, "{}: the image is empty", path.string());
    }
    for (const Channel& channel : image.channels) {
        if (channel.values.size() != static_cast<std::size_t>(image.window.width) * image.window.height) {
            fail(ErrorKind::input, "{}: channel \"{}\" has {} values for a window of {} x {}", path.string(),
                 channel.name, channel.values.size(), image.window.width, image.window.height);
        }
    }
    if (format != ImageFormat::exr && !(image.find("R") && image.find("G") && image.find("B"))) {
        fail(ErrorKind::input, "{}: the image has no R, G and B channels; write it as .exr", path.string());
    }
}

std::string encode_bitmap(const Bitmap& bitmap, ImageFormat format, const OutputOptions& options) {
    if (format == ImageFormat::jpeg) return encode_jpeg(bitmap, options.quality);
    return format == ImageFormat::tiff ? encode_tiff(bitmap) : encode_developed_png(bitmap, options);
}

std::string encode(const Image& image, ImageFormat format, const OutputOptions& options) {
    if (format == ImageFormat::jpeg) return encode_bitmap(develop_opaque(image, options), format, options);
    if (format == ImageFormat::png || format == ImageFormat::tiff)
        return encode_bitmap(develop(image, options), format, options);
    const std::optional<Image> composite = linear_composite(image, options);
    const Image& linear = composite ? *composite : image;
    return format == ImageFormat::exr ? encode_exr(linear, options.half, options.compression, options.color_space)
                                      : encode_pfm(linear);
}

std::string encode_view(const Image& image, const View& view, ImageFormat format, OutputOptions options) {
    if (format == ImageFormat::pfm) return encode_pfm(view_as_rgb(image, view));
    if (format == ImageFormat::jpeg) options.bit_depth = 8;
    return encode_bitmap(draw_view(image, view, options), format, options);
}

} // namespace

ImageFormat output_format(const std::filesystem::path& path) {
    const std::string extension = lower_case(path.extension().string());
    if (extension == ".exr") return ImageFormat::exr;
    if (extension == ".pfm") return ImageFormat::pfm;
    if (extension == ".png") return ImageFormat::png;
    if (extension == ".jpg" || extension == ".jpeg") return ImageFormat::jpeg;
    if (extension == ".tif" || extension == ".tiff") return ImageFormat::tiff;
    fail(ErrorKind::input, "{}: unknown image format; end the name in .png, .jpg, .tif, .exr or .pfm", path.string());
}

void check_options(const OutputOptions& options) {
    check_values(options);
    if (uses_ocio(options)) check_ocio(options);
}

void check_output(const std::filesystem::path& path, const OutputOptions& options) {
    if (output_format(path) == ImageFormat::tiff) require_oiio(path.string() + ": TIFF");
    check_options(options);
    check_writable(path);
}

void write_image(const std::filesystem::path& path, const Image& image, const OutputOptions& options) {
    const ImageFormat format = output_format(path);
    check_values(options);
    check_channels(path, image, format);
    FirstError failure;
    if (format != ImageFormat::exr) {
        for (const View& view : image.views)
            failure.attempt(
                [&] { write_file_atomically(view_path(path, view), encode_view(image, view, format, options)); });
    }
    // The main file comes last, so that whoever waits for it finds the others.
    failure.attempt([&] { write_file_atomically(path, encode(image, format, options)); });
    failure.rethrow();
}

} // namespace angara::engine
