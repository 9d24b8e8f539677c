#include "controller/bsdf_tables.h"

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <vector>

#include "shared/bsdf_table_layout.h"

namespace angara::engine {
namespace {

// The build writes this file from bsdf_tables.bin, which tools/make_bsdf_tables.cpp makes.
constexpr std::uint16_t packed[] = {
#include "bsdf_tables.inc"
};
static_assert(std::size(packed) == std::size_t{2} * BSDF_TABLE_ENTRIES, "the layout has changed: run make_bsdf_tables");

std::vector<float> unpack() {
    std::vector<float> numbers(std::begin(packed), std::end(packed));
    for (float& number : numbers) number /= BSDF_TABLE_UNIT;
    return numbers;
}

} // namespace

std::span<const float> bsdf_tables() {
    static const std::vector<float> numbers = unpack();
    return numbers;
}

} // namespace angara::engine
