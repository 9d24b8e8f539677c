// The folder of many models' data sets: a subfolder for each, and a list of them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace angara::engine {

/// A subfolder's name for each source: its stem; or where several share that, its path from their common folder, with
/// "_" for "/". Throws an input error for a source that is given twice.
std::vector<std::string> model_folder_names(const std::vector<std::filesystem::path>& sources);

/// A model's mark says how its last run ended, and models.json follows from the marks alone, so it does not matter
/// which runs or machines made them. Several threads and processes may mark different models at once. Its functions
/// throw output errors.
class ModelIndex {
public:
    ModelIndex(std::filesystem::path folder, std::vector<std::filesystem::path> sources);

    std::filesystem::path list_path() const { return folder_ / "models.json"; }
    const std::string& name(std::size_t model) const { return names_[model]; }

    /// `views` is how many its set lists; with an `error`, it is broken.
    void mark(std::size_t model, std::size_t views, const std::optional<std::string>& error) const;
    void unmark(std::size_t model) const;

    struct Listing {
        /// The names of those that are finished.
        std::vector<std::string> finished;
        std::size_t broken = 0, views = 0;
    };
    Listing write_list() const;

private:
    std::filesystem::path mark_path(std::size_t model) const { return folder_ / names_[model] / "model.json"; }
    Listing write_list_once() const;

    std::filesystem::path folder_;
    std::vector<std::filesystem::path> sources_;
    std::vector<std::string> names_;
};

} // namespace angara::engine
