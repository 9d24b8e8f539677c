// How the JSON files of a data set are written.
#pragma once

#include <span>

#include <nlohmann/json.hpp>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include "angara/settings.h"
#include "base/file_pieces.h"
#include "base/math.h"

namespace angara::engine {

using JsonValue = nlohmann::ordered_json;

/// Writes an object with a line for each member and for each item of a long list, in ASCII, which a reader gets right
/// in any locale. It keeps neither the values nor much of the text.
class Document {
public:
    static std::string text(const std::function<void(Document&)>& fill);
    /// Atomically. Throws an output error.
    static void write(const std::filesystem::path& path, const std::function<void(Document&)>& fill);

    void add(const JsonValue& members);
    void begin_list(std::string_view key);
    void add_item(const JsonValue& item);

private:
    static void stream(const std::function<void(Document&)>& fill, const PieceWriter& writer);
    explicit Document(const PieceWriter& writer) : writer_(writer) {}
    void begin(std::string_view key);
    void end_list();
    void append(std::string_view text);

    const PieceWriter& writer_;
    std::string pending_;
    bool has_member_ = false, is_in_list_ = false, has_item_ = false;
};

JsonValue list_of(const dvec3& v);
JsonValue list_of(const Window& box);
JsonValue rows_of(const dmat4& matrix);

/// Calls `make` for several views or models at once, and gives the results to `take` in their order.
template <typename Make, typename Take>
void make_in_order(std::span<const std::size_t> views, const Make& make, const Take& take) {
    using Made = decltype(make(std::size_t{}));
    const auto give = [&](tbb::flow_control& control) -> std::size_t {
        if (!views.empty()) return std::exchange(views, views.subspan(1)).front();
        control.stop();
        return 0;
    };
    tbb::parallel_pipeline(4 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
                           tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, give) &
                               tbb::make_filter<std::size_t, Made>(tbb::filter_mode::parallel, make) &
                               tbb::make_filter<Made, void>(tbb::filter_mode::serial_in_order, take));
}

} // namespace angara::engine
