#include "import/stl/facet_colors.h"

#include <algorithm>
#include <array>
#include <set>

#include "import/classic_material.h"

namespace angara::engine::stl {
namespace {

constexpr std::uint16_t flag = 0x8000;

/// The three bytes after `key`.
std::optional<vec3> color_after(std::string_view header, std::string_view key) {
    const std::size_t at = header.find(key);
    if (at == std::string_view::npos || at + key.size() + 3 > header.size()) return std::nullopt;
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(header[at + key.size() + i]); };
    return decode_srgb(vec3{byte(0), byte(1), byte(2)} / 255.0f);
}

/// Zeros, spaces, the flag alone, or what Microsoft's debug builds leave in memory that was never written.
bool are_filler(std::span<const std::uint16_t> attributes) {
    constexpr std::array<std::uint16_t, 5> fillers{0, 0x2020, flag, 0xCCCC, 0xCDCD};
    return std::ranges::any_of(fillers, [&](std::uint16_t filler) {
        return std::ranges::all_of(attributes, [&](std::uint16_t attribute) { return attribute == filler; });
    });
}

/// Where the flag marks colours, the other facets have no reason to differ. Numbers of faces and stray memory do.
bool are_other_data(std::span<const std::uint16_t> attributes) {
    constexpr std::size_t most_values = 16;
    std::set<std::uint16_t> values;
    return std::ranges::any_of(attributes, [&](std::uint16_t attribute) {
        return (attribute & flag) == 0 && values.insert(attribute).second && values.size() > most_values;
    });
}

} // namespace

FacetColors::FacetColors(std::string_view header, std::span<const std::uint16_t> attributes)
    : part_color_(color_after(header, "COLOR=")) {
    const bool is_from_meshlab = header.starts_with("COLOR=\x7F\x7F\x7F MATERIAL=");
    is_own_if_set_ = !part_color_ || is_from_meshlab;
    are_colors_ = !are_filler(attributes) && !(is_own_if_set_ && are_other_data(attributes));
}

std::optional<vec3> FacetColors::color(std::uint16_t attribute) const {
    if (!are_colors_ || ((attribute & flag) != 0) != is_own_if_set_) return part_color_;
    const vec3 lowest_first = vec3{attribute & 31, attribute >> 5 & 31, attribute >> 10 & 31} / 31.0f;
    return decode_srgb(part_color_ ? lowest_first : vec3{lowest_first.z, lowest_first.y, lowest_first.x});
}

} // namespace angara::engine::stl
