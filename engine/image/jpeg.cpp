#include "image/jpeg.h"

#include <array>
#include <cstdio>
#include <memory>
#include <new>

#include <jpeglib.h>
// Its codes depend on the version that jpeglib.h defines.
#include <jerror.h>

#include "base/error.h"

namespace angara::engine {
namespace {

[[noreturn]] void throw_error(j_common_ptr encoder) {
    if (encoder->err->msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc{};
    std::array<char, JMSG_LENGTH_MAX> reason{};
    encoder->err->format_message(encoder, reason.data());
    fail(ErrorKind::output, "the JPEG encoder refused the image: {}", reason.data());
}

/// Collects the file in a string. jpeg_mem_dest would leak its buffer on an error.
struct Destination : jpeg_destination_mgr {
    std::string bytes;

    static boolean grow(j_compress_ptr encoder) {
        auto& self = static_cast<Destination&>(*encoder->dest);
        const std::size_t used = self.bytes.size();
        self.free_in_buffer = used + 4096;
        self.bytes.resize(used + self.free_in_buffer);
        self.next_output_byte = reinterpret_cast<JOCTET*>(&self.bytes[used]);
        return TRUE;
    }
};

} // namespace

std::string encode_jpeg(const Bitmap& bitmap, int quality) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct encoder{jpeg_std_error(&errors)};
    errors.error_exit = throw_error;
    const std::unique_ptr<jpeg_compress_struct, void (*)(j_compress_ptr)> owner{&encoder, jpeg_destroy_compress};
    jpeg_create_compress(&encoder);
    Destination file{{.init_destination = [](j_compress_ptr self) { Destination::grow(self); },
                      .empty_output_buffer = Destination::grow,
                      .term_destination = [](j_compress_ptr) {}}};
    encoder.dest = &file;
    encoder.image_width = bitmap.width;
    encoder.image_height = bitmap.height;
    encoder.input_components = 3;
    encoder.in_color_space = JCS_RGB;
    jpeg_set_defaults(&encoder);
    jpeg_set_quality(&encoder, quality, TRUE);
    if (quality > 90) encoder.comp_info[0].h_samp_factor = encoder.comp_info[0].v_samp_factor = 1;

    jpeg_start_compress(&encoder, TRUE);
    for (std::size_t y = 0; y < encoder.image_height; ++y) {
        auto* row = reinterpret_cast<JSAMPROW>(const_cast<std::byte*>(&bitmap.samples[y * bitmap.width * 3]));
        jpeg_write_scanlines(&encoder, &row, 1);
    }
    jpeg_finish_compress(&encoder);
    file.bytes.resize(file.bytes.size() - file.free_in_buffer);
    return std::move(file.bytes);
}

} // namespace angara::engine
