#include "cli/tev.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <memory>
#include <span>
#include <system_error>

#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/text.h"

namespace angara::cli {
namespace {

static_assert(std::endian::native == std::endian::little, "tev's packets are");

enum class PacketType : char { create_image = 4, update_image_v3 = 6 };

constexpr std::array<std::string_view, 4> channel_names{"R", "G", "B", "A"};
constexpr int pixels_in_packet = 1 << 16;

template <typename Number>
void append(std::string& packet, Number number) {
    packet.append(std::bit_cast<std::array<char, sizeof number>>(number).data(), sizeof number);
}

void append_text(std::string& packet, std::string_view text) { packet.append(text).push_back('\0'); }

/// It begins with room for its length.
std::string begin_packet(PacketType type, const std::string& name) {
    const bool grab_focus = type == PacketType::create_image;
    std::string packet{0, 0, 0, 0, static_cast<char>(type), static_cast<char>(grab_focus)};
    append_text(packet, name);
    return packet;
}

void append_channel_names(std::string& packet) {
    append<std::int32_t>(packet, channel_names.size());
    for (const std::string_view channel : channel_names) append_text(packet, channel);
}

std::string create_packet(const std::string& name, const Window& window) {
    std::string packet = begin_packet(PacketType::create_image, name);
    append(packet, window.width);
    append(packet, window.height);
    append_channel_names(packet);
    return packet;
}

std::string update_packet(const std::string& name, const Image& image, int top, int rows) {
    std::string packet = begin_packet(PacketType::update_image_v3, name);
    append_channel_names(packet);
    const int width = image.window().width, pixels = width * rows;
    for (const int number : {0, top, width, rows}) append(packet, number);
    // Each channel's offset among the values, and then each one's stride.
    for (std::size_t c = 0; c < channel_names.size(); ++c) append<std::int64_t>(packet, c * pixels);
    for (std::size_t c = 0; c < channel_names.size(); ++c) append<std::int64_t>(packet, 1);
    for (const std::string_view channel : channel_names) {
        const auto values = image.channel(channel).subspan(std::size_t{1} * top * width, pixels);
        packet.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
    }
    return packet;
}

} // namespace

TevAddress parse_tev_address(std::string_view text) {
    const std::size_t colon = text.ends_with(']') ? std::string_view::npos : text.rfind(':');
    std::string_view host = text.substr(0, colon);
    const std::string_view port = colon == std::string_view::npos ? "14158" : text.substr(colon + 1);
    if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
    std::uint16_t number = 0;
    const auto parsed = std::from_chars(port.data(), port.data() + port.size(), number);
    if (host.empty() || number == 0 || parsed.ptr != port.data() + port.size())
        refuse("expected HOST:PORT, such as localhost:14158");
    return {std::string{host}, std::string{port}};
}

void TevClient::show(const std::string& name, const Image& image) {
    if (socket_ < 0) connect();
    if (created_ != std::pair{name, image.window()}) send(create_packet(name, image.window()));
    created_ = {name, image.window()};
    const int rows = std::max(pixels_in_packet / image.window().width, 1);
    for (int top = 0; top < image.window().height; top += rows)
        send(update_packet(name, image, top, std::min(rows, image.window().height - top)));
}

void TevClient::connect() {
    const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int code = getaddrinfo(address_.host.c_str(), address_.port.c_str(), &wanted, &found))
        give_up(gai_strerror(code));
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner{found, freeaddrinfo};
    int cause = 0;
    for (const addrinfo* place = found; place != nullptr; place = place->ai_next) {
        disconnect();
        socket_ = ::socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
        // It limits connecting too.
        const timeval patience{10, 0};
        setsockopt(socket_, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
        if (socket_ >= 0 && ::connect(socket_, place->ai_addr, place->ai_addrlen) == 0) return;
        cause = errno == EINPROGRESS ? ETIMEDOUT : errno;
    }
    give_up(std::generic_category().message(cause));
}

void TevClient::disconnect() {
    if (socket_ >= 0) ::close(socket_);
    socket_ = -1;
    created_ = {};
}

void TevClient::send(std::string packet) {
    const auto length = static_cast<std::uint32_t>(packet.size());
    std::memcpy(packet.data(), &length, sizeof length);
    for (std::string_view rest = packet; !rest.empty();) {
        const ssize_t sent = ::send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) give_up(std::generic_category().message(errno == EAGAIN ? ETIMEDOUT : errno));
        rest.remove_prefix(std::max<ssize_t>(sent, 0));
    }
}

void TevClient::give_up(std::string_view cause) {
    disconnect();
    throw Error(ErrorKind::output, fmt::format("cannot reach tev at {}:{}: {}", address_.host, address_.port, cause));
}

} // namespace angara::cli
