#include "base/wire.h"

#include <cerrno>

#include <sys/socket.h>

namespace angara::engine {

void Wire::send_text(std::string_view text) { pass_bytes(const_cast<char*>(text.data()), pass_count(text.size(), 1)); }

std::size_t Wire::pass_count(std::size_t count, std::size_t element_size) {
    pass_bytes(&count, sizeof count);
    if (count > max_bytes_ / element_size) throw Broken{};
    return count;
}

void Wire::pass_bytes(void* data, std::size_t size) {
    for (auto* next = static_cast<char*>(data); size > 0;) {
        // SIGPIPE would end a host program that does not ignore it.
        const ssize_t count =
            end_ == End::sending ? ::send(socket_, next, size, MSG_NOSIGNAL) : ::recv(socket_, next, size, 0);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) throw Broken{};
        next += count;
        size -= count;
    }
}

} // namespace angara::engine
