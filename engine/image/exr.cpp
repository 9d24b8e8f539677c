#include "image/exr.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <stdexcept>

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFloatAttribute.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfIntAttribute.h>
#include <ImfMatrixAttribute.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStringAttribute.h>
#include <ImfThreading.h>
#include <ImfVersion.h>
#include <glm/gtc/type_ptr.hpp>
#include <half.h>
#include <tbb/info.h>

#include "image/exr_color.h"
#include "image/size_limit.h"

namespace angara::engine {
namespace {

struct Codec {
    std::string_view name;
    Imf::Compression compression;
    bool lossy;
};

constexpr std::array<Codec, 10> codecs{{
    {"none", Imf::NO_COMPRESSION, false},
    {"rle", Imf::RLE_COMPRESSION, false},
    {"zips", Imf::ZIPS_COMPRESSION, false},
    {"zip", Imf::ZIP_COMPRESSION, false},
    {"piz", Imf::PIZ_COMPRESSION, false},
    {"pxr24", Imf::PXR24_COMPRESSION, true},
    {"b44", Imf::B44_COMPRESSION, true},
    {"b44a", Imf::B44A_COMPRESSION, true},
    {"dwaa", Imf::DWAA_COMPRESSION, true},
    {"dwab", Imf::DWAB_COMPRESSION, true},
}};

const Codec& find_codec(std::string_view name) {
    std::string names;
    for (const Codec& codec : codecs) {
        if (codec.name == name) return codec;
        names.append(names.empty() ? "" : ", ").append(codec.name);
    }
    fail(ErrorKind::input, "unknown EXR compression \"{}\"; use one of {}", name, names);
}

/// OpenEXR has one pool for the process, so a size that the host program chose stays.
void start_threads() {
    static std::once_flag once;
    std::call_once(once, [] {
        if (Imf::globalThreadCount() == 0) Imf::setGlobalThreadCount(std::min(tbb::info::default_concurrency(), 32));
    });
}

class MemoryInput final : public Imf::IStream {
public:
    MemoryInput(std::string_view bytes, const std::string& name) : Imf::IStream(name.c_str()), bytes_(bytes) {}

    bool read(char* out, int count) override {
        if (position_ > bytes_.size() || static_cast<std::size_t>(count) > bytes_.size() - position_) {
            throw Iex::InputExc("The file is cut short.");
        }
        position_ += bytes_.copy(out, count, position_);
        return position_ < bytes_.size();
    }
    std::uint64_t tellg() override { return position_; }
    void seekg(std::uint64_t position) override { position_ = position; }

private:
    std::string_view bytes_;
    std::size_t position_ = 0;
};

class MemoryOutput final : public Imf::OStream {
public:
    explicit MemoryOutput(std::string& bytes) : Imf::OStream("memory"), bytes_(bytes) {}

    void write(const char* in, int count) override {
        bytes_.replace(position_, count, in, count);
        position_ += count;
    }
    std::uint64_t tellp() override { return position_; }
    void seekp(std::uint64_t position) override { position_ = position; }

private:
    std::string& bytes_;
    std::size_t position_ = 0;
};

// Imath's rows are glm's columns, and its vectors stand on the left: the same transform has the same bytes.
struct AttributeWriter {
    Imf::Header& header;
    const std::string& name;

    void operator()(const std::string& value) const { header.insert(name, Imf::StringAttribute{value}); }
    void operator()(int value) const { header.insert(name, Imf::IntAttribute{value}); }
    void operator()(float value) const { header.insert(name, Imf::FloatAttribute{value}); }
    void operator()(const glm::mat4& value) const {
        Imath::M44f matrix;
        std::memcpy(matrix.getValue(), glm::value_ptr(value), sizeof value);
        header.insert(name, Imf::M44fAttribute{matrix});
    }
};

std::map<std::string, Attribute> read_attributes(const Imf::Header& header) {
    std::map<std::string, Attribute> attributes;
    for (auto entry = header.begin(); entry != header.end(); ++entry) {
        const char* name = entry.name();
        if (const auto* text = header.findTypedAttribute<Imf::StringAttribute>(name)) {
            attributes[name] = text->value();
        } else if (const auto* integer = header.findTypedAttribute<Imf::IntAttribute>(name)) {
            attributes[name] = integer->value();
        } else if (const auto* number = header.findTypedAttribute<Imf::FloatAttribute>(name)) {
            attributes[name] = number->value();
        } else if (const auto* matrix = header.findTypedAttribute<Imf::M44fAttribute>(name)) {
            attributes[name] = glm::make_mat4(matrix->value().getValue());
        }
    }
    // These describe the file rather than the image.
    for (const char* name : {"pixelAspectRatio", "screenWindowWidth", "type", "chunkCount", "chromaticities",
                             "acesImageContainerFlag", interop_attribute})
        attributes.erase(name);
    return attributes;
}

bool is_color_name(std::string_view name) {
    const std::string_view component = name.substr(name.rfind('.') + 1);
    return !name.starts_with("Crypto") &&
           (component == "R" || component == "G" || component == "B" || component == "A");
}

Window window_of(const Imath::Box2i& box, const std::string& name) {
    const std::int64_t width = std::int64_t{box.max.x} - box.min.x + 1;
    const std::int64_t height = std::int64_t{box.max.y} - box.min.y + 1;
    check_image_size(name, width, height);
    return {box.min.x, box.min.y, static_cast<int>(width), static_cast<int>(height)};
}

std::int32_t integer_at(std::string_view bytes, std::size_t offset) {
    std::int32_t value = 0;
    if (offset > bytes.size() || bytes.copy(reinterpret_cast<char*>(&value), sizeof value, offset) < sizeof value) {
        throw Iex::InputExc("The file is cut short.");
    }
    return value;
}

/// OpenEXR allocates what a header asks for as it opens a file, so the sizes are checked before that.
Imf::Header checked_header(std::string_view bytes, const std::string& name) {
    constexpr std::size_t version_at = 4, header_at = 8;
    int version = integer_at(bytes, version_at);
    // An attribute is a name, a type, a size and a value.
    for (std::size_t at = header_at; at < bytes.size() && bytes[at] != '\0';) {
        for (int text = 0; text < 2; ++text) at = std::min(bytes.find('\0', at), bytes.size()) + 1;
        at += sizeof(std::uint32_t) + static_cast<std::uint32_t>(integer_at(bytes, at));
        if (at > bytes.size()) throw Iex::InputExc("The file is cut short.");
    }
    if (Imf::isNonImage(version)) throw Iex::InputExc("It holds deep data.");
    MemoryInput input{bytes, name};
    input.seekg(header_at);
    Imf::Header header;
    header.readFrom(input, version);
    const Window data = window_of(header.dataWindow(), name);
    if (header.hasTileDescription())
        check_image_size(name, header.tileDescription().xSize, header.tileDescription().ySize);

    std::int64_t channels = 0;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) ++channels;
    if (channels * data.width * data.height > 4 * max_image_pixels) {
        fail(ErrorKind::input, "{}: {} channels of {} x {} are past the limit of {} values", name, channels, data.width,
             data.height, 4 * max_image_pixels);
    }
    return header;
}

bool is_cube_map(const Imf::Header& header) {
    return Imf::hasEnvmap(header) && Imf::envmap(header) == Imf::ENVMAP_CUBE;
}

/// Without its channels.
Image empty_image(const Imf::Header& header, const std::string& name) {
    const Window frame = window_of(header.displayWindow(), name), data = window_of(header.dataWindow(), name);
    Image image{frame.width, frame.height, {data.x - frame.x, data.y - frame.y, data.width, data.height}};
    image.attributes = read_attributes(header);
    return image;
}

Image read_luminance_chroma(Imf::IStream& input, const std::string& name) {
    Imf::RgbaInputFile file{input};
    if (!file.isComplete()) throw Iex::InputExc("The file is cut short.");
    Image image = empty_image(file.header(), name);
    image.channels = {{"R"}, {"G"}, {"B"}};
    if ((file.channels() & Imf::WRITE_A) != 0) image.channels.push_back({"A"});

    const Window data = window_of(file.dataWindow(), name);
    std::vector<Imf::Rgba> row(data.width);
    // With no step between rows, each one lands in `row`.
    const Imf::Slice shifted =
        Imf::Slice::Make(Imf::HALF, row.data(), Imath::V2i{data.x, 0}, data.width, 1, sizeof(Imf::Rgba));
    file.setFrameBuffer(reinterpret_cast<Imf::Rgba*>(shifted.base), 1, 0);
    for (int y = 0; y < data.height; ++y) {
        file.readPixels(data.y + y);
        for (const Imf::Rgba& pixel : row) {
            const std::array<float, 4> values{pixel.r, pixel.g, pixel.b, pixel.a};
            // The filter that restores the chroma rings below zero.
            for (std::size_t c = 0; c < image.channels.size(); ++c)
                image.channels[c].values.push_back(std::max(values.at(c), 0.0f));
        }
    }
    return image;
}

Image read_channels(Imf::IStream& input, const std::string& name) {
    Imf::InputFile file{input};
    if (!file.isComplete()) throw Iex::InputExc("The file is cut short.");
    const Imf::Header& header = file.header();
    const Window data = window_of(header.dataWindow(), name);
    Image image = empty_image(header, name);
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
        image.channels.push_back({channel.name(), {}, is_color_name(channel.name())});
    }

    // Memory is touched strip by strip, so that a file that holds less than it claims fails before it has taken much.
    constexpr int strip_height = 1024;
    const std::size_t width = data.width;
    for (int first = 0; first < data.height; first += strip_height) {
        const int end = std::min(first + strip_height, data.height);
        Imf::FrameBuffer buffer;
        for (Channel& channel : image.channels) {
            if (first > 0) channel.values.reserve(width * data.height);
            channel.values.resize(width * end);
            buffer.insert(channel.name, Imf::Slice::Make(Imf::FLOAT, channel.values.data(), header.dataWindow()));
        }
        file.setFrameBuffer(buffer);
        file.readPixels(data.y + first, data.y + end - 1);
    }
    return image;
}

/// Saturates, so that a visible sun does not turn infinite.
std::vector<Imath::half> to_half(const std::vector<float>& values) {
    constexpr float largest = HALF_MAX;
    std::vector<Imath::half> halves(values.size());
    std::transform(values.begin(), values.end(), halves.begin(),
                   [&](float value) { return Imath::half{std::clamp(value, -largest, +largest)}; });
    return halves;
}

Imf::Compression choose_compression(const Image& image, std::string_view name) {
    const Codec& codec = find_codec(name);
    const bool all_color = std::all_of(image.channels.begin(), image.channels.end(), std::mem_fn(&Channel::is_color));
    return codec.lossy && !all_color ? Imf::ZIP_COMPRESSION : codec.compression;
}

std::string encode_as_it_is(const Image& image, bool half, std::string_view compression, ColorSpace space) {
    const Window& window = image.window;
    const Imath::Box2i data{{window.x, window.y}, {window.x + window.width - 1, window.y + window.height - 1}};
    Imf::Header header{image.width, image.height, data};
    header.compression() = choose_compression(image, compression);
    // Noisy floats hardly compress, however hard zlib tries.
    header.zipCompressionLevel() = 1;
    for (const auto& [name, value] : image.attributes) std::visit(AttributeWriter{header, name}, value);
    declare_color_space(header, space);

    Imf::FrameBuffer buffer;
    std::vector<std::vector<Imath::half>> halves;
    for (const Channel& channel : image.channels) {
        const Imf::PixelType type = half && channel.is_color ? Imf::HALF : Imf::FLOAT;
        const void* values = channel.values.data();
        if (type == Imf::HALF) values = halves.emplace_back(to_half(channel.values)).data();
        header.channels().insert(channel.name, Imf::Channel{type});
        buffer.insert(channel.name, Imf::Slice::Make(type, values, data));
    }

    std::string bytes;
    {
        // The file's destructor writes its table of offsets.
        MemoryOutput output{bytes};
        Imf::OutputFile file{output, header};
        file.setFrameBuffer(buffer);
        file.writePixels(window.height);
    }
    return bytes;
}

} // namespace

bool is_exr(std::string_view bytes) { return bytes.starts_with("\x76\x2f\x31\x01"); }

StoredImage decode_stored_exr(std::string_view bytes, const std::string& name) {
    start_threads();
    try {
        const Imf::Header header = checked_header(bytes, name);
        const bool has_chroma =
            header.channels().findChannel("RY") != nullptr && header.channels().findChannel("BY") != nullptr;
        MemoryInput input{bytes, name};
        return {has_chroma ? read_luminance_chroma(input, name) : read_channels(input, name), to_rec709(header),
                is_cube_map(header)};
    } catch (const Iex::BaseExc& error) {
        fail(ErrorKind::input, "{}: not a readable EXR file: {}", name, error.what());
    } catch (const std::invalid_argument& error) {
        // Chroma needs valid chromaticities.
        fail(ErrorKind::input, "{}: not a readable EXR file: {}", name, error.what());
    }
}

Image decode_exr(std::string_view bytes, const std::string& name) {
    StoredImage stored = decode_stored_exr(bytes, name);
    if (stored.to_rec709) {
        convert_colors(stored.image, *stored.to_rec709);
        stored.image.file_space = space_with(*stored.to_rec709);
    }
    return std::move(stored.image);
}

bool header_reinterprets(std::string_view bytes) {
    if (!is_exr(bytes)) return false;
    try {
        const Imf::Header header = checked_header(bytes, "");
        return to_rec709(header) || is_cube_map(header) || header.dataWindow() != header.displayWindow();
    } catch (const std::exception&) {
        // Whoever decodes it reports that.
        return false;
    }
}

void check_exr_compression(std::string_view compression) { find_codec(compression); }

std::string encode_exr(const Image& image, bool half, std::string_view compression, ColorSpace space) {
    start_threads();
    if (space == ColorSpace::rec709) return encode_as_it_is(image, half, compression, space);
    Image converted = image;
    convert_colors(converted, from_rec709(space));
    return encode_as_it_is(converted, half, compression, space);
}

} // namespace angara::engine
