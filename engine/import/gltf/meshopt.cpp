// Debian 12's meshoptimizer predates two things that KHR_meshopt_compression allows, which are decoded here: version 1
// of the attribute stream, and the colour filter.
#include "import/gltf/meshopt.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include <meshoptimizer.h>

#include "import/gltf/document.h"

namespace angara::engine::gltf {
namespace {

constexpr std::string_view damaged = "the compressed data is damaged";

class VersionOneDecoder {
public:
    static constexpr char signature = '\xa1';

    VersionOneDecoder(const Json& extension, std::string_view packed, std::size_t stride)
        : extension_(extension), rest_(packed.substr(1)), stride_(stride) {}

    void decode(std::string& bytes) {
        // The stream ends with padding, the element before the first, and a mode for each word of an element.
        const std::size_t tail = stride_ + stride_ / 4, padded_tail = std::max<std::size_t>(tail, 24);
        if (rest_.size() < padded_tail) extension_.refuse(damaged);
        std::string previous{rest_.substr(rest_.size() - tail, stride_)};
        const std::string_view modes = rest_.substr(rest_.size() - stride_ / 4);
        rest_.remove_suffix(padded_tail);

        const std::size_t count = bytes.size() / stride_, block = std::min(8192 / stride_ / group * group, max_block);
        for (std::size_t first = 0; first < count; first += block) {
            const std::size_t size = std::min(block, count - first);
            const std::string_view controls = take(stride_ / 4);
            for (std::size_t word = 0; word < stride_ / 4; ++word) {
                std::array<std::uint32_t, max_block> deltas{};
                for (int byte = 0; byte < 4; ++byte) {
                    const Plane plane = read_plane(two_bits(controls, 4 * word + byte), size);
                    for (std::size_t i = 0; i < size; ++i) deltas[i] |= std::uint32_t{plane[i]} << 8 * byte;
                }
                std::uint32_t value = 0;
                std::memcpy(&value, &previous[4 * word], 4);
                for (std::size_t i = 0; i < size; ++i) {
                    value = add_delta(value, deltas[i], modes[word]);
                    std::memcpy(&bytes[(first + i) * stride_ + 4 * word], &value, 4);
                }
                std::memcpy(&previous[4 * word], &value, 4);
            }
        }
        if (!rest_.empty()) extension_.refuse(damaged);
    }

private:
    static constexpr std::size_t group = 16, max_block = 256;
    /// One byte of each delta in a block.
    using Plane = std::array<std::uint8_t, max_block>;

    static int two_bits(std::string_view bytes, std::size_t index) { return bytes[index / 4] >> 2 * (index % 4) & 3; }

    std::string_view take(std::size_t count) {
        if (count > rest_.size()) extension_.refuse(damaged);
        const std::string_view front = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return front;
    }

    void read_group(int bits, std::uint8_t* values) {
        const std::string_view packed = take(group * bits / 8);
        const int escape = (1 << bits) - 1;
        for (std::size_t i = 0; i < group && bits > 0; ++i) {
            const std::size_t at = i * bits, shift = bits == 1 ? at % 8 : 8 - bits - at % 8;
            values[i] = packed[at / 8] >> shift & escape;
            if (bits < 8 && values[i] == escape) values[i] = take(1)[0];
        }
    }

    Plane read_plane(int control, std::size_t size) {
        constexpr int all_zero = 2, literal = 3;
        constexpr std::array widths{0, 1, 2, 4, 8};
        Plane plane{};
        if (control == literal) {
            std::memcpy(plane.data(), take(size).data(), size);
        } else if (control != all_zero) {
            const std::size_t groups = (size + group - 1) / group;
            const std::string_view header = take((groups + 3) / 4);
            for (std::size_t g = 0; g < groups; ++g)
                read_group(widths[control + two_bits(header, g)], &plane[g * group]);
        }
        return plane;
    }

    /// A word holds four or two zigzag differences, or a rotated exclusive or.
    std::uint32_t add_delta(std::uint32_t value, std::uint32_t delta, std::uint8_t mode) const {
        const int kind = mode & 15;
        if (kind > 2) extension_.refuse(damaged);
        if (kind == 2) return value ^ std::rotr(delta, mode >> 4);
        const int bits = 8 << kind;
        const std::uint32_t mask = (1U << bits) - 1;
        std::uint32_t sum = 0;
        for (int shift = 0; shift < 32; shift += bits) {
            const std::uint32_t zigzag = delta >> shift & mask;
            sum |= (((value >> shift) + (zigzag >> 1 ^ -(zigzag & 1))) & mask) << shift;
        }
        return sum;
    }

    const Json& extension_;
    std::string_view rest_;
    std::size_t stride_;
};

/// From YCoCg, whose precision is told by the highest bit of the alpha.
template <typename Channel>
void decode_colors(std::string& bytes) {
    constexpr float one = std::numeric_limits<Channel>::max();
    std::array<Channel, 4> color{};
    for (std::size_t at = 0; at < bytes.size(); at += sizeof color) {
        std::memcpy(color.data(), &bytes[at], sizeof color);
        using Signed = std::make_signed_t<Channel>;
        const glm::ivec4 stored{color[0], static_cast<Signed>(color[1]), static_cast<Signed>(color[2]), color[3]};
        const int y = stored.x, co = stored.y, cg = stored.z, alpha = stored.w;
        const int most = std::max((1 << std::bit_width(color[3])) - 1, 1);
        const vec4 rgba{y + co - cg, y + cg, y - co - cg, (alpha << 1 & most) | (alpha & 1)};
        const vec4 scaled = glm::clamp(rgba * (one / static_cast<float>(most)), 0.0f, one);
        for (int c = 0; c < 4; ++c) color[c] = static_cast<Channel>(std::lround(scaled[c]));
        std::memcpy(&bytes[at], color.data(), sizeof color);
    }
}

void apply_filter(const Json& filter, std::string& bytes, std::size_t stride) {
    const std::string name = filter.text("NONE");
    const std::size_t count = bytes.size() / stride;
    if (name == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
        meshopt_decodeFilterOct(bytes.data(), count, stride);
    } else if (name == "QUATERNION" && stride == 8) {
        meshopt_decodeFilterQuat(bytes.data(), count, stride);
    } else if (name == "EXPONENTIAL" && stride % 4 == 0) {
        meshopt_decodeFilterExp(bytes.data(), count, stride);
    } else if (name == "COLOR" && stride == 4) {
        decode_colors<std::uint8_t>(bytes);
    } else if (name == "COLOR" && stride == 8) {
        decode_colors<std::uint16_t>(bytes);
    } else if (name != "NONE") {
        filter.refuse(fmt::format("there is no filter {} for a stride of {}", name, stride));
    }
}

} // namespace

std::string decode_meshopt(const Json& extension, std::string_view packed) {
    const std::size_t count = whole_number(extension["count"]), stride = extension["byteStride"].integer(2, 256);
    // The library asserts these conditions.
    const std::string mode = extension["mode"].text();
    const bool holds_indices = stride == 2 || stride == 4;
    decltype(&meshopt_decodeVertexBuffer) decode = nullptr;
    if (mode == "ATTRIBUTES" && stride % 4 == 0) decode = meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES" && holds_indices && count % 3 == 0) decode = meshopt_decodeIndexBuffer;
    if (mode == "INDICES" && holds_indices) decode = meshopt_decodeIndexSequence;
    if (!decode) extension.refuse(fmt::format("there is no mode {} for {} elements of {} bytes", mode, count, stride));

    std::string bytes(count * stride, '\0');
    const auto* data = reinterpret_cast<const unsigned char*>(packed.data());
    if (mode == "ATTRIBUTES" && packed.starts_with(VersionOneDecoder::signature)) {
        VersionOneDecoder{extension, packed, stride}.decode(bytes);
    } else if (decode(bytes.data(), count, stride, data, packed.size()) != 0) {
        extension.refuse(damaged);
    }
    apply_filter(extension["filter"], bytes, stride);
    return bytes;
}

} // namespace angara::engine::gltf
