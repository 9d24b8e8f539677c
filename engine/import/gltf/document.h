#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "import/json.h"
#include "import/source_file.h"

namespace angara::engine::gltf {

struct BufferView {
    std::string_view bytes;
    /// 0 where elements lie side by side.
    std::size_t stride = 0;
};

/// A parsed file, with its buffers loaded and its buffer views checked and decompressed. Threads may share it.
class Document {
public:
    /// Refuses a file that requires an unknown extension, and notes the unknown ones that it merely uses.
    explicit Document(SourceFile& source);

    /// A member of the root.
    Json operator[](std::string_view key) const { return json_[key]; }
    /// The element of one of the root's lists whose index `reference` holds.
    Json item(std::string_view list, const Json& reference) const { return json_[list].referred_to_by(reference); }
    const BufferView& view(const Json& reference) const;

    bool requires_extension(const std::string& name) const { return required_.contains(name); }
    /// Whether animations may change more than nodes.
    bool has_animation_pointers() const { return has_animation_pointers_; }

    /// Call this before making anything whose size the file chooses. Throws an input error once the total is out of
    /// all proportion to the file.
    void reserve(std::uint64_t count, std::uint64_t bytes_each) const;

private:
    void check_extensions(SourceFile& source);
    std::string_view keep(std::string bytes);
    std::vector<std::string_view> load_buffers(std::string_view glb_buffer, SourceFile& source);
    void load_views(const std::vector<std::string_view>& buffers);

    std::shared_ptr<const nlohmann::json> root_;
    Json json_;
    std::set<std::string> required_;
    bool has_animation_pointers_ = false;
    /// A deque, so that views of its strings stay valid.
    std::deque<std::string> storage_;
    std::vector<BufferView> views_;
    std::uint64_t bytes_read_ = 0;
    mutable std::atomic<std::uint64_t> reserved_ = 0;
};

/// An index, count or offset.
inline std::size_t whole_number(const Json& json, std::optional<std::int64_t> fallback = {}) {
    return json.integer(0, std::int64_t{1} << 48, fallback);
}

/// Whether an optional index is there. Some writers give -1 for none.
inline bool has_index(const Json& json) { return json && !(json.is_number() && json.real() == -1); }

/// Empty where the item has none.
inline std::string name_of(const Json& item) {
    const Json name = item["name"];
    return name.is_text() ? name.text() : name.dump();
}

} // namespace angara::engine::gltf
