#include <cerrno>
#include <filesystem>
#include <vector>

#include <unistd.h>

#include "cli/commands.h"
#include "common/text.h"

namespace angara::cli {

void become_viewer(std::span<char*> arguments) {
    std::error_code ignored;
    std::string viewer = std::filesystem::read_symlink("/proc/self/exe", ignored).replace_filename("angara-view");
    std::vector<char*> line{viewer.data()};
    line.insert(line.end(), arguments.begin(), arguments.end());
    line.push_back(nullptr);
    ::execv(viewer.c_str(), line.data());

    const std::string reason = std::generic_category().message(errno);
    Console{}.exit(static_cast<int>(ErrorKind::input),
                   fmt::format("error: cannot start {}: {}; the viewer is a program of its own, which `./dev build` "
                               "builds, and the package angara-view and the full bundle hold",
                               viewer, reason));
}

void add_view(const Command& program) { program.add("view", "Look at a scene in a window, and edit it"); }

} // namespace angara::cli
