#pragma once

#include <array>
#include <cmath>
#include <stdexcept>

#include "reader/vdb/module.h"

namespace angara::reader {

using engine::ivec3, engine::vec3;

/// Its message needs no prefix that blames the file.
struct PastLimit : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Both libraries' trees hold leaves of 8 x 8 x 8 voxels, and tiles that are larger cubes of one value. This makes
/// bricks of them. A level set becomes a density that is 1 inside.
class GridBuilder {
public:
    GridBuilder(std::string name, int channels, const engine::dmat4& transform, const vec3& background,
                bool is_level_set, engine::VdbModule::BoxCheck check)
        : named_{std::move(name), {channels, transform}}, is_level_set_(is_level_set && channels == 1), check_(check) {
        constexpr std::size_t longest_name = 256;
        if (named_.name.size() > longest_name) throw std::runtime_error{"a grid's name is longer than 256 bytes"};
        if (!is_level_set_) named_.grid.background = converted(background, true);
    }

    void add_tile(const ivec3& origin, int side, const vec3& given, bool is_active) {
        const vec3 value = converted(given, is_active);
        if (value == named_.grid.background) return;
        const engine::IndexBox box{place_of(origin), place_of(origin) + side / engine::brick_side - 1};
        admit(box);
        box.for_each([&](const ivec3& place) { add(place, {&value.x, channels()}); });
    }

    /// `voxel` gives the value of the voxel of a number, and whether it is active.
    template <typename Voxel>
    void add_leaf(const ivec3& origin, const Voxel& voxel) {
        std::array<float, std::size_t{3} * engine::brick_voxels> values{};
        bool is_empty = true;
        for (unsigned i = 0; i < engine::brick_voxels; ++i) {
            const auto [given, is_active] = voxel(i);
            const vec3 value = converted(given, is_active);
            is_empty &= value == named_.grid.background;
            std::copy_n(&value.x, channels(), &values.at(i * channels()));
        }
        if (is_empty) return;
        admit({place_of(origin), place_of(origin)});
        add(place_of(origin), {values.data(), channels() * engine::brick_voxels});
    }

    engine::NamedGrid finish() && { return std::move(named_); }

private:
    std::size_t channels() const { return named_.grid.channels; }

    ivec3 place_of(const ivec3& origin) const {
        constexpr int limit = engine::max_voxel_index / 2;
        if (glm::clamp(origin, -limit, limit) != origin)
            refuse("a voxel's index is past the limit of " + std::to_string(limit));
        return origin / engine::brick_side;
    }

    vec3 converted(const vec3& value, bool is_active) {
        const vec3& background = named_.grid.background;
        if (!is_active && !is_level_set_) return background;
        if (!(std::isfinite(value.x) && std::isfinite(value.y) && std::isfinite(value.z))) {
            ++named_.repaired;
            return background;
        }
        if (!is_level_set_) return value;
        return vec3{static_cast<float>(std::clamp(0.5 - value.x / glm::length(named_.grid.transform[0]), 0.0, 1.0))};
    }

    void admit(const engine::IndexBox& bricks) {
        box_.grow(bricks.low);
        box_.grow(bricks.high);
        try {
            check_(box_);
        } catch (const std::runtime_error& error) {
            refuse(error.what());
        }
    }

    void add(const ivec3& place, std::span<const float> values) {
        engine::SparseGrid& grid = named_.grid;
        grid.add_brick(place, values);
        if (grid.bricks.size() > box_.count()) refuse("its nodes overlap, so the file is damaged");
        if (grid.values.size() > engine::max_grid_values)
            refuse("its values are past the limit of " + std::to_string(engine::max_grid_values) + "; resample it");
    }

    [[noreturn]] void refuse(const std::string& reason) const {
        throw PastLimit{"grid \"" + named_.name + "\": " + reason};
    }

    engine::NamedGrid named_;
    bool is_level_set_;
    engine::VdbModule::BoxCheck check_;
    engine::IndexBox box_;
};

/// A number fills all three components.
template <typename Value>
vec3 to_vec3(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
        return vec3{static_cast<float>(value)};
    } else {
        return {value[0], value[1], value[2]};
    }
}

template <typename Value>
inline constexpr int channels_of = std::is_arithmetic_v<Value> ? 1 : 3;

/// These throw `PastLimit` for a grid past the limits, and any other exception for a damaged file.
engine::GridFile read_openvdb(std::istream& stream, engine::VdbModule::BoxCheck check);
engine::GridFile read_nanovdb(std::istream& stream, engine::VdbModule::BoxCheck check);

} // namespace angara::reader
