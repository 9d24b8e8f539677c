#pragma once

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>

#include <sys/mman.h>

#include "base/descriptor.h"
#include "base/error.h"

namespace angara::reader {

/// A copy of some bytes, for a library that opens files only by name.
class MemoryFile {
public:
    explicit MemoryFile(std::string_view bytes) : file_(::memfd_create("angara", MFD_CLOEXEC)) {
        while (!bytes.empty()) {
            const ssize_t written = ::write(file_.get(), bytes.data(), bytes.size());
            if (written < 0)
                engine::fail(ErrorKind::device, "cannot copy it to a file in memory: {}",
                             std::generic_category().message(errno));
            bytes.remove_prefix(written);
        }
    }

    std::string path() const { return fmt::format("/proc/self/fd/{}", file_.get()); }

private:
    engine::Descriptor file_;
};

} // namespace angara::reader
