#include "import/gltf/accessor.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace angara::engine::gltf {
namespace {

template <typename Value>
using Component = std::conditional_t<std::is_integral_v<Value>, std::uint32_t, float>;
template <typename Value>
constexpr std::size_t components_in = sizeof(Value) / sizeof(Component<Value>);

/// Reads the elements of one accessor.
template <typename Value>
struct Reader {
    const Document& document;
    const Json& accessor;
    bool normalized;
    Picks picks;

    std::size_t wanted(std::size_t count) const { return picks.empty() ? count : picks.size(); }

    template <typename Stored>
    std::vector<Value> convert(const Layout& layout) const {
        std::array<Stored, components_in<Value>> stored{};
        const std::string_view bytes = layout.view.bytes;
        const std::size_t stride = layout.view.stride > 0 ? layout.view.stride : sizeof stored;
        if (layout.count == 0) return {};
        if (stride < sizeof stored) accessor.refuse(fmt::format("a stride of {} is less than an element", stride));
        if (layout.offset + sizeof stored > bytes.size() ||
            layout.count - 1 > (bytes.size() - layout.offset - sizeof stored) / stride) {
            accessor.refuse(fmt::format("its {} elements reach past the {} bytes of their buffer view", layout.count,
                                        bytes.size()));
        }

        document.reserve(wanted(layout.count), sizeof(Value));
        std::vector<Value> values(wanted(layout.count));
        for (std::size_t i = 0; i < values.size(); ++i) {
            std::memcpy(stored.data(), &bytes[layout.offset + (picks.empty() ? i : picks[i]) * stride], sizeof stored);
            std::array<Component<Value>, components_in<Value>> components{};
            std::copy(stored.begin(), stored.end(), components.begin());
            if constexpr (std::is_integral_v<Stored> && !std::is_integral_v<Value>) {
                constexpr auto one = static_cast<float>(std::numeric_limits<Stored>::max());
                for (float& component : components)
                    component = normalized ? std::max(component / one, -1.0f) : component;
            }
            std::memcpy(static_cast<void*>(&values[i]), components.data(), sizeof(Value));
        }
        return values;
    }

    std::vector<Value> dense(const Layout& layout) const {
        if (layout.type == ComponentType::uint8) return convert<std::uint8_t>(layout);
        if (layout.type == ComponentType::uint16) return convert<std::uint16_t>(layout);
        if (layout.type == ComponentType::uint32) return convert<std::uint32_t>(layout);
        if constexpr (!std::is_integral_v<Value>) {
            if (layout.type == ComponentType::int8) return convert<std::int8_t>(layout);
            if (layout.type == ComponentType::int16) return convert<std::int16_t>(layout);
            if (layout.type == ComponentType::float32) return convert<float>(layout);
        }
        accessor.refuse(fmt::format("component type {} is not valid here", static_cast<int>(layout.type)));
    }

    /// `place` names the buffer view and the offset.
    Layout layout(const Json& place, const Json& count, const Json& type) const {
        return {document.view(place["bufferView"]), whole_number(place["byteOffset"], 0), whole_number(count),
                static_cast<ComponentType>(type.integer(0, 65535))};
    }

    void apply_sparse(const Json& sparse, std::vector<Value>& values) const {
        const auto indices = Reader<std::uint32_t>{document, accessor, false}.dense(
            layout(sparse["indices"], sparse["count"], sparse["indices"]["componentType"]));
        const auto changes = Reader{document, accessor, normalized}.dense(
            layout(sparse["values"], sparse["count"], accessor["componentType"]));
        const std::size_t count = picks.empty() ? values.size() : whole_number(accessor["count"]);
        for (std::size_t i = 0; i < indices.size(); ++i) {
            if (indices[i] >= count)
                accessor.refuse(fmt::format("sparse index {} is past its {} elements", indices[i], count));
            if (picks.empty()) {
                values[indices[i]] = changes[i];
            } else if (const auto found = std::ranges::lower_bound(picks, indices[i]);
                       found != picks.end() && *found == indices[i]) {
                values[found - picks.begin()] = changes[i];
            }
        }
    }
};

} // namespace

std::size_t component_count(const Json& accessor) {
    constexpr std::array counts{1, 2, 3, 4, 4, 9, 16};
    return counts.at(accessor["type"].choice({"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"}));
}

template <typename Value>
std::vector<Value> read_accessor(const Document& document, const Json& reference, const Layout* unpacked, Picks picks) {
    const Json accessor = document.item("accessors", reference);
    if (const std::size_t components = component_count(accessor); components != components_in<Value>) {
        reference.refuse(
            fmt::format("its accessor has {} components where {} are needed", components, components_in<Value>));
    }
    const Reader<Value> reader{document, accessor, accessor["normalized"].boolean(false), picks};
    std::vector<Value> values;
    if (unpacked) {
        values = reader.dense(*unpacked);
    } else if (has_index(accessor["bufferView"])) {
        values = reader.dense(reader.layout(accessor, accessor["count"], accessor["componentType"]));
    } else {
        const std::size_t count = reader.wanted(whole_number(accessor["count"]));
        document.reserve(count, sizeof(Value));
        values.assign(count, Value{0});
    }
    if (const Json sparse = accessor["sparse"]) reader.apply_sparse(sparse, values);
    return values;
}

template std::vector<std::uint32_t> read_accessor(const Document&, const Json&, const Layout*, Picks);
template std::vector<float> read_accessor(const Document&, const Json&, const Layout*, Picks);
template std::vector<vec2> read_accessor(const Document&, const Json&, const Layout*, Picks);
template std::vector<vec3> read_accessor(const Document&, const Json&, const Layout*, Picks);
template std::vector<vec4> read_accessor(const Document&, const Json&, const Layout*, Picks);
template std::vector<glm::mat4> read_accessor(const Document&, const Json&, const Layout*, Picks);

} // namespace angara::engine::gltf
