#include "mpi/device_share.h"

#include <cstdlib>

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

/// What a rank calls the GPUs that it sees on these buses.
Names names_on(const Names& buses, const std::string& uuid = {}) {
    std::vector<angara::DeviceDescription> devices;
    for (const std::string& bus : buses)
        devices.push_back({.index = static_cast<int>(devices.size()), .uuid = uuid, .pci_address = bus});
    return angara::mpi::device_names(devices);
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

TEST_CASE("GPUs without a UUID of their own are told apart by their addresses, whatever their indices") {
    const std::string uuid = GENERATE("", "one for all");
    const Shares confined{names_on({"1", "2"}, uuid), names_on({"3", "4"}, uuid)};
    CHECK(shares_of(confined) == confined);

    const Shares overlapping{names_on({"1", "2"}, uuid), names_on({"2", "1"}, uuid)};
    CHECK(shares_of(overlapping) == Shares{names_on({"1"}, uuid), names_on({"2"}, uuid)});
}

TEST_CASE("the parts of a card with one address are divided too") {
    const Names parts = names_on({"1", "1"});
    CHECK(shares_of({parts, parts}) == Shares{Names{parts[0]}, Names{parts[1]}});
    CHECK(parts[0] != parts[1]);
}

TEST_CASE("without an address, ranks that are shown different GPUs keep them") {
    const char* variable = GENERATE("ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "ZE_AFFINITY_MASK");
    Shares seen;
    for (const char* shown : {"0,1", "2,3"}) {
        ::setenv(variable, shown, 1);
        seen.push_back(names_on({"", ""}));
    }
    ::unsetenv(variable);
    CHECK(shares_of(seen) == seen);
}
