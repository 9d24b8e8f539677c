#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "import/gltf/tinygltf.h"
#include "import/json.h"
#include "import/source_file.h"

namespace angara::engine::gltf {

/// A parsed file, with its buffers loaded and decompressed. tinygltf checks no index and no range: go through `item`
/// and `view_bytes`.
struct Document {
    tinygltf::Model model;
    /// The same file as plain JSON, for extensions and materials, which tinygltf leaves untyped and unchecked.
    Json json;
    std::shared_ptr<const nlohmann::json> json_storage;
};

/// Refuses a file that requires an unknown extension, and notes the unknown ones that it merely uses.
Document load_document(SourceFile& source);

template <typename List>
auto& item(List& list, int index, std::string_view kind) {
    if (index < 0 || static_cast<std::size_t>(index) >= list.size()) {
        fail(ErrorKind::input, "{} index {} is past the file's {}", kind, index, list.size());
    }
    return list[index];
}

std::string_view buffer_bytes(const tinygltf::Model& model, int buffer, std::size_t offset, std::size_t size);
std::string_view view_bytes(const tinygltf::Model& model, int view);

/// An index, count or offset.
inline int whole_number(const Json& json, std::optional<std::int64_t> fallback = {}) {
    return static_cast<int>(json.integer(0, std::numeric_limits<int>::max(), fallback));
}

} // namespace angara::engine::gltf
