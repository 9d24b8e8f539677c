#pragma once

#include <memory>

#include "base/hash.h"

struct XXH3_state_s; // NOLINT(readability-identifier-naming)

namespace angara::engine {

/// The `digest` of a text that comes in pieces.
class Hasher {
public:
    Hasher();

    void add(std::string_view piece);
    Digest result() const;

private:
    std::shared_ptr<XXH3_state_s> state_;
};

} // namespace angara::engine
