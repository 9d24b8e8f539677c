#pragma once

#include <span>
#include <vector>

#include "device/device.h"
#include "shared/denoise.h"

namespace angara::engine {

/// The denoiser's programs, which compile side by side.
std::vector<ProgramSource> denoise_programs();

/// The regression denoiser's memory on a device, and its launches, for one tile at a time.
class TileFilter {
public:
    /// Bytes.
    struct Memory {
        std::uint64_t total = 0, largest_buffer = 0;
    };

    /// What a filter of that size allocates.
    static Memory memory(int width, int height);
    /// The distance beyond which no pixel affects another, rounded up to whole blocks.
    static int margin(const gpu::DenoiseTuning& tuning);

    /// For tiles up to that size, with their margins.
    TileFilter(Device& device, int width, int height);

    /// Begins a tile. Every channel must then be written.
    void begin(int width, int height, const gpu::DenoiseTuning& tuning);
    /// `channel` is one of gpu::CHANNEL_, and `values` are the tile's rows.
    void write_channel(int channel, std::span<const float> values);
    /// Leaves the result in the colour's channels.
    void filter();

    void read_channel(int channel, std::span<float> values);
    /// `plane` is one of gpu::PLANE_. Each pixel has four values.
    void read_plane(int plane, std::span<float> values);

private:
    /// Runs over `layers` grids that have a point for every `spacing` pixels.
    void launch(std::string_view kernel, int spacing = 1, int layers = 1);
    void choose_bandwidth(int index);

    Device& device_;
    gpu::DenoisePass pass_{};
    Buffer pass_buffer_, channels_, planes_, blocks_;
    std::vector<Kernel*> kernels_;
};

} // namespace angara::engine
