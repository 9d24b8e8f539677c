#include "import/gltf/accessor.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace angara::engine::gltf {
namespace {

/// Where elements lie and how they are stored.
struct Layout {
    int view;
    std::size_t offset, count;
    int component_type;
    bool normalized = false;
};

template <typename Value>
using Component = std::conditional_t<std::is_integral_v<Value>, std::uint32_t, float>;
template <typename Value>
constexpr std::size_t component_count = sizeof(Value) / sizeof(Component<Value>);

template <typename Value, typename Stored>
std::vector<Value> convert(const tinygltf::Model& model, const Layout& layout) {
    std::array<Stored, component_count<Value>> stored{};
    const std::string_view bytes = view_bytes(model, layout.view);
    const std::size_t given_stride = model.bufferViews[layout.view].byteStride;
    const std::size_t stride = given_stride > 0 ? given_stride : sizeof stored;
    if (layout.count == 0) return {};
    if (stride < sizeof stored) fail(ErrorKind::input, "a stride of {} is less than an element", stride);
    if (layout.offset > bytes.size() || sizeof stored > bytes.size() - layout.offset ||
        layout.count - 1 > (bytes.size() - layout.offset - sizeof stored) / stride) {
        fail(ErrorKind::input, "its {} elements reach past the {} bytes of buffer view {}", layout.count, bytes.size(),
             layout.view);
    }

    std::vector<Value> values(layout.count);
    for (std::size_t i = 0; i < layout.count; ++i) {
        std::memcpy(stored.data(), &bytes[layout.offset + i * stride], sizeof stored);
        std::array<Component<Value>, component_count<Value>> components{};
        std::copy(stored.begin(), stored.end(), components.begin());
        if constexpr (std::is_integral_v<Stored> && !std::is_integral_v<Value>) {
            constexpr auto one = static_cast<float>(std::numeric_limits<Stored>::max());
            for (float& component : components)
                component = layout.normalized ? std::max(component / one, -1.0f) : component;
        }
        std::memcpy(static_cast<void*>(&values[i]), components.data(), sizeof(Value));
    }
    return values;
}

template <typename Value>
std::vector<Value> read_dense(const tinygltf::Model& model, const Layout& layout) {
    const int type = layout.component_type;
    if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE) return convert<Value, std::uint8_t>(model, layout);
    if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT) return convert<Value, std::uint16_t>(model, layout);
    if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT) return convert<Value, std::uint32_t>(model, layout);
    if constexpr (!std::is_integral_v<Value>) {
        if (type == TINYGLTF_COMPONENT_TYPE_BYTE) return convert<Value, std::int8_t>(model, layout);
        if (type == TINYGLTF_COMPONENT_TYPE_SHORT) return convert<Value, std::int16_t>(model, layout);
        if (type == TINYGLTF_COMPONENT_TYPE_FLOAT) return convert<Value, float>(model, layout);
    }
    fail(ErrorKind::input, "component type {} is not valid here", type);
}

template <typename Value>
void apply_sparse(const tinygltf::Model& model, const tinygltf::Accessor& accessor, std::vector<Value>& values) {
    // A negative number turns into one that no buffer can hold.
    const auto size = [](int value) { return static_cast<std::size_t>(value); };
    const auto& sparse = accessor.sparse;
    const auto indices = read_dense<std::uint32_t>(model, {sparse.indices.bufferView, size(sparse.indices.byteOffset),
                                                           size(sparse.count), sparse.indices.componentType});
    const auto changes = read_dense<Value>(model, {sparse.values.bufferView, size(sparse.values.byteOffset),
                                                   size(sparse.count), accessor.componentType, accessor.normalized});
    for (std::size_t i = 0; i < indices.size(); ++i) {
        if (indices[i] >= values.size()) {
            fail(ErrorKind::input, "sparse index {} is past its {} elements", indices[i], values.size());
        }
        values[indices[i]] = changes[i];
    }
}

template <typename Value>
std::vector<Value> read(const tinygltf::Model& model, const tinygltf::Accessor& accessor) {
    const int components = tinygltf::GetNumComponentsInType(accessor.type);
    if (components != component_count<Value>) {
        fail(ErrorKind::input, "it has {} components where {} are needed", components, component_count<Value>);
    }
    std::vector<Value> values;
    if (accessor.bufferView >= 0) {
        values = read_dense<Value>(model, {accessor.bufferView, accessor.byteOffset, accessor.count,
                                           accessor.componentType, accessor.normalized});
    } else {
        // No buffer's size bounds this count.
        constexpr std::size_t max_zeros = std::size_t{1} << 25;
        if (accessor.count > max_zeros) {
            fail(ErrorKind::input, "{} elements without data are past the limit of {}", accessor.count, max_zeros);
        }
        values.assign(accessor.count, Value{0});
    }
    if (accessor.sparse.isSparse) apply_sparse(model, accessor, values);
    return values;
}

} // namespace

template <typename Value>
std::vector<Value> read_accessor(const tinygltf::Model& model, int index) {
    const tinygltf::Accessor& accessor = item(model.accessors, index, "accessor");
    return within(fmt::format("accessor {}", index), [&] { return read<Value>(model, accessor); });
}

template std::vector<std::uint32_t> read_accessor(const tinygltf::Model&, int);
template std::vector<vec2> read_accessor(const tinygltf::Model&, int);
template std::vector<vec3> read_accessor(const tinygltf::Model&, int);
template std::vector<vec4> read_accessor(const tinygltf::Model&, int);
template std::vector<glm::mat4> read_accessor(const tinygltf::Model&, int);

} // namespace angara::engine::gltf
