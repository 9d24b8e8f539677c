// PLY's container: a header that lists elements with their properties, and then the values as text or binary.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace angara::engine::ply {

enum class Type { int8, uint8, int16, uint16, int32, uint32, float32, float64 };

struct Property {
    /// In lower case.
    std::string name;
    Type type = Type::float32;
    bool is_list = false;
    Type count_type = Type::uint8;
    /// Its name as the file has it.
    std::string spelling;
};

struct Element {
    std::string name;
    std::size_t count = 0;
    std::vector<Property> properties;
};

/// The values of one vertex or face: for each property one number, or its list.
using Row = std::vector<std::vector<double>>;

class File {
public:
    /// Reads the header, and refuses counts that the rest of `bytes` cannot hold. They must outlive it.
    explicit File(std::string_view bytes);

    const std::vector<Element>& elements() const { return elements_; }
    /// From MeshLab's `comment TextureFile`.
    const std::vector<std::string>& textures() const { return textures_; }

    /// The next row, which must be one of this element.
    void read_row(const Element& element, Row& row);

private:
    void read_header_line(std::string_view line);
    double take(Type type);

    enum class Format { unknown, ascii, little_endian, big_endian };
    Format format_ = Format::unknown;
    std::string_view rest_;
    std::vector<Element> elements_;
    std::vector<std::string> textures_;
};

} // namespace angara::engine::ply
