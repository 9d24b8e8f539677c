#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "cli/tev.h"
#include "common/console.h"

namespace angara::cli {

struct PreviewOptions {
    /// Gets a small picture.
    std::optional<std::filesystem::path> file;
    std::optional<TevAddress> tev;
};

/// Shows running renders in a file and in tev. The renders wait for neither, and a failure is only
/// a warning. Thread-safe.
class Preview {
public:
    /// `name` is the image's in tev.
    Preview(const PreviewOptions& options, const std::string& name, Console& console);
    /// Gives the last image some seconds to arrive.
    ~Preview();
    Preview(const Preview&) = delete;
    Preview& operator=(const Preview&) = delete;

    void show(const Image& image);

private:
    struct Outlet;

    std::vector<std::shared_ptr<Outlet>> outlets_;
};

} // namespace angara::cli
