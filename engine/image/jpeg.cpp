// stb encodes strips of rows as files of their own, all with the same tables. Restart markers, after which a decoder
// forgets what came before, join their data into one file.
#include "image/jpeg.h"

#include <algorithm>

#include <stb/stb_image_write.h>
#include <tbb/parallel_for.h>

#include "base/error.h"

namespace angara::engine {
namespace {

/// A whole number of blocks, with or without subsampling.
constexpr int strip_height = 16;

// ITU-T T.81, table B.1.
constexpr int start_of_frame = 0xC0, first_restart = 0xD0, end_of_image = 0xD9, start_of_scan = 0xDA,
              restart_interval = 0xDD;

std::string word(int value) { return {static_cast<char>(value >> 8), static_cast<char>(value)}; }
std::string marker(int code) { return word(0xFF00 | code); }
int byte_at(const std::string& file, std::size_t offset) { return static_cast<unsigned char>(file.at(offset)); }

std::size_t segment_end(const std::string& file, std::size_t start) {
    return start + 2 + (byte_at(file, start + 2) << 8 | byte_at(file, start + 3));
}

std::size_t find_segment(const std::string& file, int code) {
    std::size_t start = 2;
    while (byte_at(file, start + 1) != code) start = segment_end(file, start);
    return start;
}

std::string encode_strip(const Bitmap& bitmap, int first_row, int quality) {
    std::string file;
    const auto append = [](void* context, void* data, int size) {
        static_cast<std::string*>(context)->append(static_cast<const char*>(data), size);
    };
    const std::byte* rows = &bitmap.samples[static_cast<std::size_t>(first_row) * bitmap.width * bitmap.channels];
    const int height = std::min(strip_height, bitmap.height - first_row);
    if (stbi_write_jpg_to_func(append, &file, bitmap.width, height, bitmap.channels, rows, quality) == 0) {
        fail(ErrorKind::internal, "the JPEG encoder refused an image of {} x {}", bitmap.width, bitmap.height);
    }
    return file;
}

/// A strip's headers, changed to describe the whole image.
std::string headers(const std::string& strip, const Bitmap& bitmap) {
    constexpr std::size_t height_at = 5, luma_sampling_at = 11;
    const std::size_t frame = find_segment(strip, start_of_frame), scan = find_segment(strip, start_of_scan);
    const int block = 8 * (byte_at(strip, frame + luma_sampling_at) >> 4);
    const int blocks_in_strip = (bitmap.width + block - 1) / block * (strip_height / block);
    return strip.substr(0, segment_end(strip, scan))
        .replace(frame + height_at, 2, word(bitmap.height))
        .insert(scan, marker(restart_interval) + word(4) + word(blocks_in_strip));
}

} // namespace

std::string encode_jpeg(const Bitmap& bitmap, int quality) {
    const int count = (bitmap.height + strip_height - 1) / strip_height;
    std::vector<std::string> strips(count);
    tbb::parallel_for(0, count, [&](int i) { strips[i] = encode_strip(bitmap, i * strip_height, quality); });

    std::string file = headers(strips[0], bitmap);
    const std::size_t data = segment_end(strips[0], find_segment(strips[0], start_of_scan));
    for (int i = 0; i < count; ++i) {
        file.append(strips[i], data, strips[i].size() - data - marker(end_of_image).size());
        file += marker(i + 1 < count ? first_restart + i % 8 : end_of_image);
    }
    return file;
}

} // namespace angara::engine
