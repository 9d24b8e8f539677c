// With libjpeg-turbo, since stb's decoder writes past its tables on a damaged file.
#include "image/jpeg_decoder.h"

#include <array>
#include <cstdio>
#include <memory>
#include <new>

#include <jpeglib.h>
// Its codes depend on the version that jpeglib.h defines.
#include <jerror.h>

#include "image/size_limit.h"

namespace angara::engine {
namespace {

[[noreturn]] void refuse(j_common_ptr decoder) {
    if (decoder->err->msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc{};
    std::array<char, JMSG_LENGTH_MAX> reason{};
    decoder->err->format_message(decoder, reason.data());
    fail(ErrorKind::input, "the image is damaged, cut short or of a rare kind ({})", reason.data());
}

/// The library only warns where it makes up pixels. Its other warnings are about what sound files have too.
void judge_message(j_common_ptr decoder, int /*level*/) {
    // Once rows come out, a want of data has a warning of its own, so the end marker alone may be missing.
    const auto& state = *reinterpret_cast<j_decompress_ptr>(decoder);
    if (decoder->err->msg_code == JWRN_JPEG_EOF && state.output_scanline > 0 && state.arith_code == 0) return;
    for (const int code : {JWRN_JPEG_EOF, JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_MUST_RESYNC}) {
        if (decoder->err->msg_code == code) refuse(decoder);
    }
}

/// A scan of a few bytes may be a pass over the whole image. Encoders write about ten.
void limit_scans(j_common_ptr decoder) {
    constexpr int most = 100;
    if (reinterpret_cast<j_decompress_ptr>(decoder)->input_scan_number > most)
        fail(ErrorKind::input, "it is past the limit of {} progressive scans; save it again", most);
}

/// The inks are stored inverted, as Photoshop writes them.
void append_cmyk(const std::vector<JSAMPLE>& row, std::vector<std::byte>& samples) {
    for (std::size_t at = 0; at < row.size(); at += 4) {
        for (std::size_t c = 0; c < 3; ++c)
            samples.push_back(static_cast<std::byte>((row[at + c] * row[at + 3] + 127) / 255));
    }
}

} // namespace

bool is_jpeg(std::string_view bytes) { return bytes.starts_with("\xFF\xD8"); }

Bitmap decode_jpeg(std::string_view bytes) {
    jpeg_error_mgr errors{};
    jpeg_progress_mgr progress{limit_scans};
    jpeg_decompress_struct decoder{jpeg_std_error(&errors)};
    errors.error_exit = refuse;
    errors.emit_message = judge_message;
    const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> owner{&decoder, jpeg_destroy_decompress};
    jpeg_create_decompress(&decoder);
    decoder.progress = &progress;
    jpeg_mem_src(&decoder, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_read_header(&decoder, TRUE);

    const int width = static_cast<int>(decoder.image_width), height = static_cast<int>(decoder.image_height);
    check_image_size(width, height);
    // Each block of 64 pixels takes a bit or more.
    check_file_holds(bytes.size(), width, height, 64 * 8);
    const bool is_cmyk = decoder.out_color_space == JCS_CMYK;
    if (!is_cmyk && decoder.num_components != 1) decoder.out_color_space = JCS_RGB;
    jpeg_start_decompress(&decoder);

    Bitmap bitmap{"", width, height, is_cmyk ? 3 : decoder.output_components, SampleType::uint8};
    bitmap.samples.reserve(std::size_t{decoder.image_width} * height * bitmap.channels);
    std::vector<JSAMPLE> row(std::size_t{decoder.image_width} * decoder.output_components);
    JSAMPROW start = row.data();
    const auto* first = reinterpret_cast<const std::byte*>(start);
    for (int y = 0; y < height; ++y) {
        jpeg_read_scanlines(&decoder, &start, 1);
        if (is_cmyk) {
            append_cmyk(row, bitmap.samples);
        } else {
            bitmap.samples.insert(bitmap.samples.end(), first, first + row.size());
        }
    }
    return bitmap;
}

} // namespace angara::engine
