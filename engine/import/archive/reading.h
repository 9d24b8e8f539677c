// What the archive's readers of the scene and of the rig share.
#pragma once

#include <cstring>

#include <fmt/core.h>

#include "import/archive/layout.h"
#include "import/json.h"
#include "import/scene_file/vocabulary.h"
#include "scene/named_attributes.h"

namespace angara::engine::archive {

/// An index into a list of `count` items.
inline std::uint32_t read_index(const Json& json, std::size_t count) {
    const auto index = static_cast<std::uint32_t>(json.integer(0, std::numeric_limits<std::int32_t>::max()));
    if (index >= count) json.refuse(fmt::format("index {} is past the {} that it may choose from", index, count));
    return index;
}

inline std::optional<std::uint32_t> read_optional_index(const Json& json, std::size_t count) {
    return json ? std::optional{read_index(json, count)} : std::nullopt;
}

/// Copies arrays out of arrays.bin. Together they may not be larger than it is, so that overlapping arrays cannot
/// multiply its size.
class ArrayReader {
public:
    explicit ArrayReader(std::string bytes) : bytes_(std::move(bytes)), unread_(bytes_.size()) {}

    /// Leaves `values` alone where `json` is absent.
    template <typename Value>
    void read(const Json& json, std::vector<Value>& values) {
        if (!json) return;
        json.allow_keys({"offset", "count"});
        const std::size_t offset = json["offset"].integer(0, static_cast<std::int64_t>(bytes_.size()));
        const std::size_t count =
            json["count"].integer(0, static_cast<std::int64_t>((bytes_.size() - offset) / sizeof(Value)));
        const std::size_t size = count * sizeof(Value);
        if (size > unread_)
            json.refuse(fmt::format("the arrays overlap: together they are larger than {}", arrays_entry));
        unread_ -= size;
        values.resize(count);
        if (count > 0) std::memcpy(static_cast<void*>(values.data()), &bytes_[offset], size);
    }

    /// A `Geometry` or a `MorphTarget`.
    template <typename Vertices>
    Vertices read_vertices(const Json& json) {
        Vertices vertices;
        std::vector<std::string_view> keys;
        for_each_array(vertices, [&](std::string_view key, auto& values) {
            keys.push_back(key);
            read(json[key], values);
        });
        if constexpr (requires { vertices.attributes; }) {
            keys.emplace_back("attributes");
            vertices.attributes = read_attributes(json["attributes"]);
        }
        if constexpr (requires { vertices.basis; }) {
            keys.emplace_back("basis");
            vertices.basis = scene_file::choose<CurveBasis>(json["basis"], "curve_basis", vertices.basis);
        }
        json.allow_keys(keys);
        return vertices;
    }

    /// Their lengths are left to `validate`.
    NamedAttributes read_attributes(const Json& json) {
        NamedAttributes attributes;
        for (const Json& member : json.members()) {
            member.allow_keys({"width", "values"});
            AttributeValues& attribute = attributes[member.key()];
            attribute.width = static_cast<int>(member["width"].integer(1, max_attribute_width));
            read(member["values"], attribute.values);
        }
        return attributes;
    }

private:
    std::string bytes_;
    std::size_t unread_;
};

using Geometries = std::vector<std::shared_ptr<const Geometry>>;

/// A rig that can pose `scene`, which must be valid.
Rig read_rig(const Json& json, const Scene& scene, const Geometries& geometries, ArrayReader& arrays);

} // namespace angara::engine::archive
