#include "dataset/model_index.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/error.h"
#include "base/file.h"
#include "base/file_probe.h"
#include "base/first_error.h"
#include "base/text.h"
#include "dataset/contact_sheet.h"
#include "dataset/document.h"
#include "dataset/documents.h"
#include "import/text_encoding.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

constexpr int index_version = 1;

/// The sources by their names, in lower case, since some file systems tell no other apart.
std::map<std::string, std::vector<std::size_t>> by_name(const std::vector<std::string>& names) {
    std::map<std::string, std::vector<std::size_t>> groups;
    for (std::size_t index = 0; index < names.size(); ++index) groups[lower_case(names[index])].push_back(index);
    return groups;
}

/// Names those of one group by their paths from the deepest folder that holds them all.
void name_by_path(const std::vector<fs::path>& sources, const std::vector<std::size_t>& group, bool with_extension,
                  std::vector<std::string>& names) {
    const auto place_of = [&](std::size_t index) { return fs::absolute(sources[index]).lexically_normal(); };
    fs::path common = place_of(group.front()).parent_path();
    for (const std::size_t index : group) {
        while (common.has_relative_path() && *place_of(index).lexically_relative(common).begin() == "..")
            common = common.parent_path();
    }
    for (const std::size_t index : group) {
        fs::path within = place_of(index).lexically_relative(common);
        const std::string extension = within.extension().string();
        std::string& name = names[index] = utf8_name(within.replace_extension().string());
        if (with_extension && !extension.empty()) name += "_" + extension.substr(1);
        std::ranges::replace(name, '/', '_');
    }
}

/// Null where there is no whole mark.
JsonValue read_mark(const fs::path& path) {
    JsonValue mark;
    error_of([&] { mark = JsonValue::parse(read_file(path), nullptr, false); });
    const bool is_whole = mark.is_object() && mark["version"] == index_version && mark["views"].is_number_unsigned() &&
                          (mark["error"].is_null() || mark["error"].is_string());
    return is_whole ? mark : JsonValue{};
}

} // namespace

std::vector<std::string> model_folder_names(const std::vector<fs::path>& sources) {
    std::vector<std::string> names;
    for (const fs::path& source : sources) {
        std::string& name = names.emplace_back(utf8_name(source.stem().string()));
        if (name.find_first_not_of('.') == std::string::npos) name = fmt::format("{:06}", names.size() - 1);
        if (name == "models.json" || name == contact_sheet_name) name += '_';
    }
    for (const bool with_extension : {false, true}) {
        for (const auto& [name, group] : by_name(names)) {
            if (group.size() > 1) name_by_path(sources, group, with_extension, names);
        }
    }
    for (const auto& [name, group] : by_name(names)) {
        if (group.size() == 1) continue;
        fail(ErrorKind::input, "{} and {} would share the folder {}; give each model once, and under a name of its own",
             sources[group[0]].string(), sources[group[1]].string(), names[group[0]]);
    }
    return names;
}

ModelIndex::ModelIndex(fs::path folder, std::vector<fs::path> sources)
    : folder_(std::move(folder)), sources_(std::move(sources)), names_(model_folder_names(sources_)) {}

void ModelIndex::mark(std::size_t model, std::size_t views, const std::optional<std::string>& error) const {
    make_folder(mark_path(model).parent_path());
    Document::write(mark_path(model), [&](Document& document) {
        document.add({{"version", index_version}, {"views", views}});
        if (error) document.add({{"error", *error}});
    });
}

void ModelIndex::unmark(std::size_t model) const {
    // Whatever keeps it there also fails the views' own files.
    std::error_code ignored;
    fs::remove(mark_path(model), ignored);
}

ModelIndex::Listing ModelIndex::write_list() const {
    const auto is_complete = [&](const Listing& listing) {
        return listing.finished.size() + listing.broken == names_.size();
    };
    // Another shard may have finished meanwhile, and written the whole list just before this partial one.
    Listing listing = write_list_once();
    if (is_complete(listing)) return listing;
    for (std::size_t model = 0; model < names_.size(); ++model) {
        if (read_mark(mark_path(model)).is_null()) return listing;
    }
    return write_list_once();
}

ModelIndex::Listing ModelIndex::write_list_once() const {
    std::vector<std::size_t> models(names_.size());
    std::iota(models.begin(), models.end(), 0);
    const auto item_of = [&](std::size_t model) {
        JsonValue mark = read_mark(mark_path(model));
        JsonValue item{{"folder", names_[model]}, {"source", sources_[model].string()}, {"status", "missing"}};
        if (mark.is_null()) return std::pair{model, item};
        item["status"] = mark["error"].is_null() ? "finished" : "broken";
        item["views"] = mark["views"];
        if (!mark["error"].is_null()) item["error"] = mark["error"];
        return std::pair{model, item};
    };
    Listing listing;
    Document::write(list_path(), [&](Document& document) {
        document.add({{"version", index_version}, {"generator", generator_name()}});
        document.begin_list("models");
        make_in_order(models, item_of, [&](const std::pair<std::size_t, JsonValue>& made) {
            const auto& [model, item] = made;
            document.add_item(item);
            if (item["status"] == "finished") listing.finished.push_back(names_[model]);
            listing.broken += item["status"] == "broken" ? 1 : 0;
            listing.views += item.value("views", std::size_t{0});
        });
        document.add({{"complete", listing.finished.size() + listing.broken == names_.size()}});
    });
    return listing;
}

} // namespace angara::engine
