// libFuzzer's entry points for the target that ANGARA_FUZZ_TARGET names.
#include <algorithm>
#include <cstdint>

#include "fuzz/mutator.h"
#include "fuzz/targets.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    angara::test::run_target(ANGARA_FUZZ_TARGET, {reinterpret_cast<const char*>(data), size});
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
