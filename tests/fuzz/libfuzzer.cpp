// libFuzzer's entry points for the target that ANGARA_FUZZ_TARGET names.
#include <algorithm>
#include <array>
#include <cstdint>

#include <tbb/global_control.h>

#include "fuzz/mutator.h"
#include "fuzz/targets.h"

namespace {

/// The rarer image formats are decoded in angara-reader, which gives no coverage and is slow to start under the
/// sanitizers. One in 64 of those inputs is enough.
bool is_worth_running(std::string_view input) {
    if (std::string_view{ANGARA_FUZZ_TARGET} != "image") return true;
    constexpr std::array decoded_in_process{"\x89PNG", "\xFF\xD8", "\x76\x2f\x31\x01", "PF\n", "Pf\n"};
    return std::ranges::any_of(decoded_in_process, [&](const char* start) { return input.starts_with(start); }) ||
           std::hash<std::string_view>{}(input) % 64 == 0;
}

} // namespace

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    // On inputs this small, further threads only spin.
    static const tbb::global_control one_thread{tbb::global_control::max_allowed_parallelism, 1};
    const std::string_view input{reinterpret_cast<const char*>(data), size};
    if (is_worth_running(input)) angara::test::run_target(ANGARA_FUZZ_TARGET, input);
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
    static const angara::test::Mutator mutator{ANGARA_FUZZ_TARGET};
    const auto mutate_bytes = [](std::string& bytes) {
        const std::size_t length = bytes.size();
        bytes.resize(length + 64);
        bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), length, bytes.size()));
    };
    const std::string changed = mutator.mutate({data, data + size}, seed, mutate_bytes);
    return changed.size() <= max_size ? changed.copy(reinterpret_cast<char*>(data), max_size) : size;
}
