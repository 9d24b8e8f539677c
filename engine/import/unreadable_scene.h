#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "angara/error.h"

namespace angara::engine {

/// What `import_scene` throws, so that a job which goes on without the scene can still spare its files.
class UnreadableScene : public Error {
public:
    using Paths = std::vector<std::filesystem::path>;

    UnreadableScene(const Error& cause, Paths files)
        : Error(cause), files_(std::make_shared<const Paths>(std::move(files))) {}

    /// Those that were found before the fault was.
    const Paths& files() const { return *files_; }

private:
    /// Shared, since copying an exception must not throw.
    std::shared_ptr<const Paths> files_;
};

} // namespace angara::engine
