#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace angara::test {

/// Changes an input of a target. Changed bytes are rarely JSON any more, so in JSON it mostly changes values: it bends
/// numbers, drops and repeats members, and grafts in parts of the target's seeds.
class Mutator {
public:
    /// Makes a small change to plain bytes.
    using ByteMutator = std::function<void(std::string&)>;

    explicit Mutator(std::string_view target);
    ~Mutator();
    Mutator(const Mutator&) = delete;
    Mutator& operator=(const Mutator&) = delete;

    std::string mutate(std::string input, std::uint32_t seed, const ByteMutator& mutate_bytes) const;

private:
    struct Donors;
    std::unique_ptr<Donors> donors_;
};

} // namespace angara::test
