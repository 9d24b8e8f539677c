#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "base/stopwatch.h"
#include "image/output.h"
#include "render/renderer.h"
#include "session/tev.h"

namespace angara::engine {

struct PreviewOptions {
    /// Gets a small picture.
    std::optional<std::filesystem::path> file;
    std::optional<TevAddress> tev;
};

/// Shows running renders in a file and in tev, about once a second. The renders wait for neither, and a failure is only
/// a warning. Thread-safe.
class Preview {
public:
    /// `name` is the image's in tev.
    Preview(const PreviewOptions& options, const std::string& name, const Log& log);
    /// Gives the last image some seconds to arrive.
    ~Preview();
    Preview(const Preview&) = delete;
    Preview& operator=(const Preview&) = delete;

    /// Adds to the watcher what it takes to show that frame. The preview must outlive its use.
    void watch(FrameWatcher& watcher, const OutputOptions& output);
    /// A finished frame.
    void show(const Image& image, const OutputOptions& output);

private:
    struct Outlet;

    bool is_due();

    std::vector<std::shared_ptr<Outlet>> outlets_;
    const Stopwatch watch_;
    std::mutex mutex_;
    double next_picture_ = 0;
};

} // namespace angara::engine
