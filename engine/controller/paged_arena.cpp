#include "controller/paged_arena.h"

#include <algorithm>

namespace angara::engine {
namespace {

/// Moving an instance changes about twenty pages. Each page is an upload of its own.
constexpr std::size_t page_size = std::size_t{128} << 10;

/// Calls `visit(page, start in the page, piece of bytes)` for each page that the bytes at `start` fall into.
template <typename Byte, typename Visit>
void for_each_piece(std::size_t start, std::span<Byte> bytes, const Visit& visit) {
    while (!bytes.empty()) {
        const std::size_t size = std::min(bytes.size(), page_size - start % page_size);
        visit(start / page_size, start % page_size, bytes.first(size));
        start += size;
        bytes = bytes.subspan(size);
    }
}

std::shared_ptr<Arena> arena_of(std::size_t bytes) {
    auto arena = std::make_shared<Arena>();
    arena->allocate<std::byte>(bytes);
    return arena;
}

} // namespace

PagedArena::PagedArena(std::uint64_t offset, const Arena& whole) {
    for_each_piece(0, whole.bytes(), [&](std::size_t page, std::size_t /*start*/, std::span<const std::byte> piece) {
        drafts_.push_back(arena_of(piece.size()));
        std::ranges::copy(piece, drafts_.back()->at<std::byte>(0));
        pages_.push_back({offset + page * page_size / Arena::unit, drafts_.back()});
    });
}

void PagedArena::read_bytes(std::uint64_t offset, std::span<std::byte> bytes) const {
    for_each_piece((offset - pages_[0].offset) * Arena::unit, bytes,
                   [&](std::size_t page, std::size_t start, std::span<std::byte> piece) {
                       std::ranges::copy(pages_[page].arena->bytes().subspan(start, piece.size()), piece.begin());
                   });
}

void PagedArena::write_bytes(std::uint64_t offset, std::span<const std::byte> bytes) {
    for_each_piece((offset - pages_[0].offset) * Arena::unit, bytes,
                   [&](std::size_t page, std::size_t start, std::span<const std::byte> piece) {
                       std::shared_ptr<Arena>& draft = drafts_[page];
                       if (!draft) pages_[page].arena = draft = std::make_shared<Arena>(*pages_[page].arena);
                       std::ranges::copy(piece, draft->at<std::byte>(0) + start);
                   });
}

Segments PagedArena::share(const Segments& previous) {
    for (std::size_t i = 0; i < pages_.size(); ++i) {
        if (drafts_[i] && i < previous.size() && has_same_bytes(pages_[i], previous[i])) pages_[i] = previous[i];
        drafts_[i] = nullptr;
    }
    return pages_;
}

Segment PagedArena::joined() const {
    if (pages_.empty()) return {0, arena_of(0)};
    const std::size_t size = (pages_.size() - 1) * page_size + pages_.back().arena->bytes().size();
    const std::shared_ptr<Arena> whole = arena_of(size);
    read_bytes(pages_[0].offset, {whole->at<std::byte>(0), size});
    return {pages_[0].offset, whole};
}

bool has_same_bytes(const Segment& a, const Segment& b) {
    const std::span<const std::byte> first = a.arena->bytes(), second = b.arena->bytes();
    return a.offset == b.offset && first.size() == second.size() &&
           (first.empty() || std::memcmp(first.data(), second.data(), first.size()) == 0);
}

} // namespace angara::engine
