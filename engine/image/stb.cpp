#include "image/stb.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <memory>

#include "image/bitmap_wire.h"
#include "image/size_limit.h"

namespace {

/// stb grows a buffer for as long as a PNG's data inflates, whatever size the header gave. It is compiled here, rather
/// than linked, to set a limit to that.
thread_local std::size_t largest_buffer = 0;

/// stb reports that limit and a real lack of memory alike, and only the first is the file's fault.
thread_local bool ran_out_of_memory = false;

void* noting_failure(void* buffer, std::size_t size) {
    ran_out_of_memory |= buffer == nullptr && size > 0;
    return buffer;
}

void* grow_buffer(void* buffer, std::size_t size) {
    return size > largest_buffer ? nullptr : noting_failure(std::realloc(buffer, size), size);
}

} // namespace

// Zeroed, so that what a damaged file leaves out is the same in every run.
#define STBI_MALLOC(size) noting_failure(std::calloc(size, 1), size)
#define STBI_REALLOC(buffer, size) grow_buffer(buffer, size)
#define STBI_FREE(buffer) std::free(buffer)
#define STBI_NO_STDIO
#define STBI_NO_JPEG
#define STBI_NO_PIC
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#include <stb/stb_image.h>

namespace angara::engine {
namespace {

using namespace std::string_view_literals;

/// Left alone, most of stb's decoders read zeros past the end of a file, and return a picture that is partly black, or
/// never return.
class Reader {
public:
    /// Refusing throws through stb and leaks its buffers, so it is for angara-reader.
    enum class AtEnd { report, refuse };

    Reader(std::string_view bytes, AtEnd at_end) : rest_(bytes), at_end_(at_end) {}

    static stbi_io_callbacks callbacks() {
        return {[](void* self, char* out, int size) { return static_cast<Reader*>(self)->read(out, size); },
                [](void* self, int count) { static_cast<Reader*>(self)->skip(count); },
                [](void* self) { return static_cast<int>(static_cast<Reader*>(self)->rest_.empty()); }};
    }

private:
    int read(char* out, int size) {
        int count = static_cast<int>(rest_.copy(out, size));
        skip(count);
        if (look_ahead_ == nullptr) {
            // The first call fills the buffer in which stb tries the formats, and some tries pass a tiny file's end.
            look_ahead_ = out;
            std::fill(out + count, out + size, 0);
            count = size;
        }
        const int needed = out == look_ahead_ ? 1 : size;
        if (count < needed && at_end_ == AtEnd::refuse) fail(ErrorKind::input, "the image is cut short");
        return count;
    }
    void skip(int count) { rest_.remove_prefix(std::min<std::size_t>(count, rest_.size())); }

    std::string_view rest_;
    AtEnd at_end_;
    const char* look_ahead_ = nullptr;
};

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }

/// A bitmap without its samples.
Bitmap read_header(std::string_view bytes) {
    if (bytes.size() > std::numeric_limits<int>::max()) fail(ErrorKind::input, "the file is past the limit of 2 GiB");
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const int size = static_cast<int>(bytes.size());
    if (is_png(bytes) && size >= 24 && bytes.substr(12, 4) == "IHDR") {
        // stb does not say why it turns down a vast PNG.
        const auto side = [&](int at) {
            return std::int64_t{data[at]} << 24 | data[at + 1] << 16 | data[at + 2] << 8 | data[at + 3];
        };
        check_image_size(side(16), side(20));
    }
    Bitmap bitmap;
    if (stbi_info_from_memory(data, size, &bitmap.width, &bitmap.height, &bitmap.channels) == 0) {
        if (is_png(bytes)) fail(ErrorKind::input, "its header is damaged or of a rare kind; save it again");
        fail(ErrorKind::input, "not an image in a known format, such as PNG, JPEG, EXR, HDR or TIFF");
    }
    // A BMP whose rows run from the top reports a negative height.
    const std::int64_t width = bitmap.width, height = std::abs(std::int64_t{bitmap.height});
    check_image_size(width, height);
    // Deflate packs a one-bit PNG 1,032 times at most.
    check_file_holds(bytes.size(), width, height, 1032 * 8);
    if (stbi_is_16_bit_from_memory(data, size) != 0) bitmap.type = SampleType::uint16;
    if (stbi_is_hdr_from_memory(data, size) != 0) bitmap.type = SampleType::float32;
    // Four channels and a filter byte for each row, twice over since stb doubles its buffers.
    largest_buffer = 2 * (sample_size(bitmap.type) * (4 * width + 8) * height + bytes.size()) + (1 << 20);
    return bitmap;
}

void* load(Reader& reader, Bitmap& bitmap) {
    const stbi_io_callbacks callbacks = Reader::callbacks();
    const auto with = [&](auto loader) -> void* {
        return loader(&callbacks, &reader, &bitmap.width, &bitmap.height, &bitmap.channels, 0);
    };
    if (bitmap.type == SampleType::float32) return with(stbi_loadf_from_callbacks);
    return bitmap.type == SampleType::uint16 ? with(stbi_load_16_from_callbacks) : with(stbi_load_from_callbacks);
}

Bitmap decode(std::string_view bytes, Reader::AtEnd at_end) {
    Bitmap bitmap = read_header(bytes);
    Reader reader{bytes, at_end};
    ran_out_of_memory = false;
    const std::unique_ptr<void, decltype(&stbi_image_free)> samples{load(reader, bitmap), stbi_image_free};
    if (!samples && ran_out_of_memory) throw std::bad_alloc{};
    if (!samples) {
        const char* reason = stbi_failure_reason();
        const bool is_too_large = reason != nullptr && (reason == "outofmem"sv || reason == "too large"sv);
        if (is_too_large) fail(ErrorKind::input, "its data unpacks to more than its size explains");
        fail(ErrorKind::input, "the image is damaged or cut short ({})",
             reason && *reason != 0 ? reason : "no details");
    }
    const auto* first = static_cast<const std::byte*>(samples.get());
    bitmap.samples.assign(first, first + sample_size(bitmap.type) * bitmap.width * bitmap.height * bitmap.channels);
    return bitmap;
}

} // namespace

Bitmap decode_with_stb(std::string_view bytes, ReaderPool& readers) {
    // Most textures are PNG, whose decoder is well tried and notices a file's end itself.
    if (is_png(bytes)) return decode(bytes, Reader::AtEnd::report);
    return readers.run<Bitmap>({"stb", {}, decoding_allowance(bytes.size())}, bytes);
}

Bitmap decode_with_stb_in_reader(std::string_view bytes) { return decode(bytes, Reader::AtEnd::refuse); }

} // namespace angara::engine
