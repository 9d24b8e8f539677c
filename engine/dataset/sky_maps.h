#pragma once

#include <mutex>

#include "angara/error.h"
#include "import/import.h"

namespace angara::engine {

/// The files of `LightVariation::maps`. It reads them once for each question, however many data sets and threads ask.
class SkyMaps {
public:
    explicit SkyMaps(std::vector<std::filesystem::path> files) : files_(std::move(files)) {}

    /// Throws an input error.
    std::vector<std::string> digests(const ImportOptions& import);
    /// Throws an input error now for any map that cannot be decoded. Mending one later would change the whole set.
    void check(const ImportOptions& import);

private:
    const std::vector<std::filesystem::path> files_;
    std::mutex mutex_;
    std::vector<std::string> digests_;
    bool is_checked_ = false;
    std::optional<Error> fault_;
};

} // namespace angara::engine
