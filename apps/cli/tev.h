#pragma once

#include <string>
#include <string_view>

#include "angara/image.h"

namespace angara::cli {

struct TevAddress {
    std::string host, port;
};

/// "HOST:PORT", "[IPV6]:PORT", or a host alone for tev's usual port. Throws an input error.
TevAddress parse_tev_address(std::string_view text);

/// Sends images to the tev image viewer.
class TevClient {
public:
    explicit TevClient(TevAddress address) : address_(std::move(address)) {}
    ~TevClient() { disconnect(); }
    TevClient(const TevClient&) = delete;
    TevClient& operator=(const TevClient&) = delete;

    /// Shows R, G, B and A under this name, connecting first where it must. Throws an output error, after which it may
    /// be called again.
    void show(const std::string& name, const Image& image);

private:
    void connect();
    void disconnect();
    void send(std::string packet);
    [[noreturn]] void give_up(std::string_view cause);

    TevAddress address_;
    /// Negative without a connection.
    int socket_ = -1;
    /// The name and window of the image that was last created over this connection.
    std::pair<std::string, Window> created_;
};

} // namespace angara::cli
