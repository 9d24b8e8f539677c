#include "image/pfm.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>

#include "image/size_limit.h"

namespace angara::engine {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view white_space = " \t\r\n";

template <typename Number>
Number take_number(std::string_view& bytes, const std::string& name) {
    bytes.remove_prefix(std::min(bytes.find_first_not_of(white_space), bytes.size()));
    Number number{};
    const auto [end, error] = std::from_chars(bytes.data(), bytes.data() + bytes.size(), number);
    if (error != std::errc{}) fail(ErrorKind::input, "{}: the PFM header lacks its width, height or scale", name);
    bytes.remove_prefix(end - bytes.data());
    return number;
}

float take_float(std::string_view& bytes, bool big_endian) {
    std::array<char, sizeof(float)> value{};
    bytes.remove_prefix(bytes.copy(value.data(), value.size()));
    if (big_endian) std::reverse(value.begin(), value.end());
    return std::bit_cast<float>(value);
}

} // namespace

bool is_pfm(std::string_view bytes) {
    return (bytes.starts_with("PF") || bytes.starts_with("Pf")) && bytes.find_first_of(white_space) == 2;
}

Image decode_pfm(std::string_view bytes, const std::string& name) {
    const bool grey = bytes.starts_with("Pf");
    bytes.remove_prefix(2);
    const int width = take_number<int>(bytes, name), height = take_number<int>(bytes, name);
    const bool big_endian = take_number<float>(bytes, name) > 0;
    check_image_size(name, width, height);

    Image image{width, height, {0, 0, width, height}};
    image.channels = grey ? std::vector<Channel>{{"Y"}} : std::vector<Channel>{{"R"}, {"G"}, {"B"}};
    const std::size_t pixels = static_cast<std::size_t>(width) * height;
    const std::size_t size = pixels * image.channels.size() * sizeof(float);
    if (bytes.size() <= size)
        fail(ErrorKind::input, "{}: the file is cut short of its {} x {} pixels", name, width, height);
    bytes.remove_prefix(bytes.starts_with("\r\n") && bytes.size() > size + 1 ? 2 : 1);

    for (Channel& channel : image.channels) channel.values.resize(pixels);
    for (std::size_t y = height; y-- > 0;) {
        for (int x = 0; x < width; ++x) {
            for (Channel& channel : image.channels) channel.values[y * width + x] = take_float(bytes, big_endian);
        }
    }
    return image;
}

std::string encode_pfm(const Image& image) {
    const std::array channels{image.find("R"), image.find("G"), image.find("B")};
    const std::size_t width = image.window.width, height = image.window.height;
    std::string bytes = fmt::format("PF\n{} {}\n-1.0\n", width, height);
    std::size_t position = bytes.size();
    bytes.resize(position + width * height * channels.size() * sizeof(float));
    for (std::size_t y = height; y-- > 0;) {
        for (std::size_t x = 0; x < width; ++x) {
            for (const Channel* channel : channels) {
                std::memcpy(&bytes[position], &channel->values[y * width + x], sizeof(float));
                position += sizeof(float);
            }
        }
    }
    return bytes;
}

} // namespace angara::engine
