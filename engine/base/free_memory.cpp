#include "base/free_memory.h"

#include <system_error>

#include <sys/mman.h>

#include "base/error.h"

namespace angara::engine {

bool has_free_memory(std::size_t bytes) {
    void* probe = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (probe == MAP_FAILED) return false;
    ::munmap(probe, bytes);
    return true;
}

void require_free_memory(std::size_t bytes, std::string_view purpose) {
    if (has_free_memory(bytes)) return;
    fail(ErrorKind::device, "the host is out of memory for {}; raise the process's limit, or try a smaller scene",
         purpose);
}

std::optional<Error> as_exhaustion(const std::exception& error) {
    // TBB passes on only the text of the code.
    const std::string_view text = error.what();
    for (const int code : {EAGAIN, ENOMEM}) {
        if (text.find(std::generic_category().message(code)) != std::string_view::npos)
            return Error{ErrorKind::device,
                         fmt::format("out of memory or threads ({}); raise the process's limits", text)};
    }
    return std::nullopt;
}

} // namespace angara::engine
