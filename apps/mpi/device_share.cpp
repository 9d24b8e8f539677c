#include "mpi/device_share.h"

#include <algorithm>
#include <map>

namespace angara::mpi {

std::vector<std::size_t> share_of_devices(std::span<const std::vector<std::string>> seen, std::size_t rank) {
    std::vector<std::vector<std::size_t>> shares(seen.size());
    std::map<std::string, int> users;
    // In turns, each takes its least used device: in the first turn whatever that is, and later only a free one.
    for (bool some_took = true; some_took;) {
        some_took = false;
        for (std::size_t taker = 0; taker < seen.size(); ++taker) {
            const auto best =
                std::ranges::min_element(seen[taker], {}, [&](const std::string& name) { return users[name]; });
            if (best == seen[taker].end() || (users[*best] > 0 && !shares[taker].empty())) continue;
            ++users[*best];
            shares[taker].push_back(best - seen[taker].begin());
            some_took = true;
        }
    }
    return shares[rank];
}

} // namespace angara::mpi
