#include "mpi/device_share.h"

#include <catch2/catch.hpp>

namespace {

using Names = std::vector<std::string>;
using Shares = std::vector<Names>;

Shares shares_of(const Shares& seen) {
    Shares shares(seen.size());
    for (std::size_t rank = 0; rank < seen.size(); ++rank) {
        for (const std::size_t position : angara::mpi::share_of_devices(seen, rank))
            shares[rank].push_back(seen[rank].at(position));
    }
    return shares;
}

} // namespace

TEST_CASE("ranks that see the same devices divide them") {
    const Names five{"a", "b", "c", "d", "e"};
    CHECK(shares_of({five}) == Shares{five});
    CHECK(shares_of({five, five}) == Shares{{"a", "c", "e"}, {"b", "d"}});
}

TEST_CASE("more ranks than devices share them evenly") {
    const Names two{"a", "b"};
    CHECK(shares_of(Shares(4, two)) == Shares{{"a"}, {"b"}, {"a"}, {"b"}});
}

TEST_CASE("a rank keeps the devices that only it was given") {
    const Shares bound{Names{"a", "b"}, {"c"}, Names{"d", "e"}};
    CHECK(shares_of(bound) == bound);
}
