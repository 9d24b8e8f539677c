// Not libpng, which compresses on one thread: with the same settings it takes 96 ms for a noisy 1920 x 1080 image, and
// so 1.5 s at 7680 x 4320. This takes 108 ms of CPU time, shared out over the cores, for a file of the same size.
#include "image/png.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <utility>

#include <tbb/parallel_for.h>
#include <zlib.h>

#include "base/error.h"

namespace angara::engine {
namespace {

constexpr int strip_height = 16;

/// Some rows as a piece of one deflate stream.
struct Strip {
    std::string chunk;
    uLong adler = 0;
    z_off_t filtered_size = 0;
};

std::string big_endian(std::uint32_t value) {
    std::string bytes;
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(value >> shift);
    return bytes;
}

std::string chunk(std::string_view type, std::string_view data) {
    const std::string body = std::string{type}.append(data);
    return big_endian(data.size()) + body +
           big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

int paeth_predictor(int left, int up, int corner) {
    const int to_left = std::abs(up - corner), to_up = std::abs(left - corner);
    const int to_corner = std::abs(left + up - 2 * corner);
    const int nearer = to_up <= to_corner ? up : corner;
    return to_left <= std::min(to_up, to_corner) ? left : nearer;
}

/// With the high byte of a 16-bit sample first. Above the picture, zeros.
std::vector<Bytef> stored_row(const Bitmap& bitmap, int y) {
    std::vector<Bytef> row(sample_size(bitmap.type) * bitmap.channels * bitmap.width);
    if (y >= 0) std::memcpy(row.data(), &bitmap.samples[y * row.size()], row.size());
    if (bitmap.type == SampleType::uint16 && std::endian::native == std::endian::little) {
        for (std::size_t i = 0; i < row.size(); i += 2) std::swap(row[i], row[i + 1]);
    }
    return row;
}

std::vector<Bytef> filter_rows(const Bitmap& bitmap, int first, int end) {
    constexpr Bytef paeth_filter = 4;
    const std::size_t step = sample_size(bitmap.type) * bitmap.channels, stride = step * bitmap.width;
    std::vector<Bytef> filtered((stride + 1) * (end - first)), current = stored_row(bitmap, first - 1);
    Bytef* out = filtered.data();
    for (int y = first; y < end; ++y) {
        const std::vector<Bytef> previous = std::exchange(current, stored_row(bitmap, y));
        const Bytef *row = current.data(), *above = previous.data();
        *out++ = paeth_filter;
        for (std::size_t i = 0; i < step; ++i) *out++ = row[i] - above[i];
        for (std::size_t i = step; i < stride; ++i) {
            *out++ = row[i] - paeth_predictor(row[i - step], above[i], above[i - step]);
        }
    }
    return filtered;
}

Strip compress_strip(const Bitmap& bitmap, int first) {
    const int end = std::min(first + strip_height, bitmap.height);
    std::vector<Bytef> filtered = filter_rows(bitmap, first, end);

    // Filtered noise has no repeats to search for: runs and Huffman codes do as well, several times faster.
    z_stream stream{};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) != Z_OK) throw std::bad_alloc{};
    constexpr std::size_t flush_marker = 16;
    std::string compressed(deflateBound(&stream, filtered.size()) + flush_marker, '\0');
    stream.next_in = filtered.data();
    stream.avail_in = filtered.size();
    stream.next_out = reinterpret_cast<Bytef*>(compressed.data());
    stream.avail_out = compressed.size();
    // A flush ends on a whole byte, so that the next strip can follow.
    const int status = deflate(&stream, end == bitmap.height ? Z_FINISH : Z_SYNC_FLUSH);
    deflateEnd(&stream);
    if (status < 0 || stream.avail_out == 0) fail(ErrorKind::internal, "zlib failed with status {}", status);
    compressed.resize(stream.total_out);
    return {chunk("IDAT", compressed), adler32_z(1, filtered.data(), filtered.size()),
            static_cast<z_off_t>(filtered.size())};
}

std::string header(const Bitmap& bitmap) {
    constexpr std::array<char, 4> color_types{0, 4, 2, 6};
    const auto bit_depth = static_cast<char>(8 * sample_size(bitmap.type));
    return big_endian(bitmap.width) + big_endian(bitmap.height) +
           std::string{bit_depth, color_types.at(bitmap.channels - 1), 0, 0, 0};
}

} // namespace

std::string encode_png(const Bitmap& bitmap, bool is_srgb) {
    if (bitmap.type == SampleType::float32) fail(ErrorKind::internal, "PNG cannot hold floats");
    const int count = (bitmap.height + strip_height - 1) / strip_height;
    std::vector<Strip> strips(count);
    tbb::parallel_for(0, count, [&](int i) { strips[i] = compress_strip(bitmap, i * strip_height); });

    const std::string perceptual_intent(1, '\0'), zlib_header = "\x78\x01";
    std::string bytes = "\x89PNG\r\n\x1a\n" + chunk("IHDR", header(bitmap));
    if (is_srgb) bytes += chunk("sRGB", perceptual_intent);
    bytes += chunk("IDAT", zlib_header);
    uLong adler = 1;
    for (const Strip& strip : strips) {
        bytes += strip.chunk;
        adler = adler32_combine(adler, strip.adler, strip.filtered_size);
    }
    bytes += chunk("IDAT", big_endian(adler)) + chunk("IEND", "");
    return bytes;
}

} // namespace angara::engine
