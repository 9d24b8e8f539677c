// Cuts a picture into tiles that fit the regression denoiser's device.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/math.h"
#include "device/discovery.h"

namespace angara::engine {

/// A part of the picture, and the larger part that decides it.
struct DenoiseTile {
    glm::ivec2 low, high, outer_low, outer_size;
};

/// Tiles of one size, but for the last column and row.
struct DenoiseTiling {
    /// Of the picture, and of a tile without its margin.
    glm::ivec2 size, extent;
    int margin = 0;

    /// With the margin. No tile is wider or higher.
    glm::ivec2 largest() const;
    /// On the device.
    std::uint64_t bytes() const;
    std::vector<DenoiseTile> tiles() const;
};

/// Throws a device error, with the memory that would do, where only tiles that are nearly all margin fit the device.
DenoiseTiling choose_tiling(glm::ivec2 size, int margin, const DeviceInfo& device);

/// Throws that error unless one of the devices can denoise a picture of this size by regression. Other channels than
/// the colour are filtered on the host, and a worker makes room for the denoiser, so neither AOVs nor the scene matter.
void check_denoiser_fits(int width, int height, std::span<const DeviceInfo> devices);

} // namespace angara::engine
