#include "denoise/regression.h"

#include <algorithm>

#include "denoise/pipeline.h"
#include "denoise/tile_filter.h"
#include "denoise/tiling.h"

namespace angara::engine {
namespace {

using glm::ivec2;

struct DebugChannel {
    const char* name;
    int plane, component;
};

/// The features are the filtered guides. "bandwidth" is the radius in pixels, and "unfiltered" the share of the noisy
/// colour that was left alone.
constexpr std::array<DebugChannel, 17> debug_channels{{
    {"feature.normal.X", gpu::PLANE_GEOMETRY, 0},
    {"feature.normal.Y", gpu::PLANE_GEOMETRY, 1},
    {"feature.normal.Z", gpu::PLANE_GEOMETRY, 2},
    {"feature.nearness.Y", gpu::PLANE_GEOMETRY, 3},
    {"feature.albedo.R", gpu::PLANE_SURFACE, 0},
    {"feature.albedo.G", gpu::PLANE_SURFACE, 1},
    {"feature.albedo.B", gpu::PLANE_SURFACE, 2},
    {"feature.shadow.Y", gpu::PLANE_SURFACE, 3},
    {"feature.emission.Y", gpu::PLANE_LIGHT, 0},
    {"variance.normal.Y", gpu::PLANE_VARIANCES, 0},
    {"variance.nearness.Y", gpu::PLANE_VARIANCES, 1},
    {"variance.albedo.Y", gpu::PLANE_VARIANCES, 2},
    {"variance.shadow.Y", gpu::PLANE_VARIANCES, 3},
    {"variance.emission.Y", gpu::PLANE_LIGHT, 3},
    {"variance.color.Y", gpu::PLANE_HALVES, 3},
    {"bandwidth.Y", gpu::PLANE_CHOICE, 0},
    {"unfiltered.Y", gpu::PLANE_CHOICE, 1},
}};

/// Moves values between an image's channels and the device, through one array of the tile's rows.
class TileTransfer {
public:
    TileTransfer(TileFilter& filter, ivec2 image_size, const DenoiseTile& tile)
        : filter_(filter), tile_(tile), width_(image_size.x),
          pixels_(std::size_t{1} * tile.outer_size.x * tile.outer_size.y),
          is_whole_(tile.high - tile.low == image_size) {}

    void write_channel(int channel, const std::vector<float>& values) {
        if (is_whole_) return filter_.write_channel(channel, values);
        rows_.clear();
        for (int y = 0; y < tile_.outer_size.y; ++y) {
            const float* row = &values[(tile_.outer_low.y + y) * width_ + tile_.outer_low.x];
            rows_.insert(rows_.end(), row, row + tile_.outer_size.x);
        }
        filter_.write_channel(channel, rows_);
    }

    void read_channel(int channel, std::vector<float>& values) {
        if (is_whole_) return filter_.read_channel(channel, values);
        rows_.resize(pixels_);
        filter_.read_channel(channel, rows_);
        copy_inside(values, 1, 0);
    }

    void read_plane(int plane, int component, std::vector<float>& values) {
        rows_.resize(4 * pixels_);
        filter_.read_plane(plane, rows_);
        copy_inside(values, 4, component);
    }

private:
    void copy_inside(std::vector<float>& values, std::size_t stride, std::size_t offset) const {
        for (int y = tile_.low.y; y < tile_.high.y; ++y) {
            const int row = (y - tile_.outer_low.y) * tile_.outer_size.x - tile_.outer_low.x;
            for (int x = tile_.low.x; x < tile_.high.x; ++x)
                values[y * width_ + x] = rows_[(row + x) * stride + offset];
        }
    }

    TileFilter& filter_;
    DenoiseTile tile_;
    std::size_t width_, pixels_;
    bool is_whole_;
    std::vector<float> rows_;
};

/// Fills `layers`, if there are any, with the debug channels.
ColorPlanes filter_color(const DenoiseInput& input, ivec2 size, Device& device, const RegressionOptions& options,
                         std::span<Channel> layers) {
    const int margin = TileFilter::margin(options.tuning);
    const ivec2 asked{std::max(options.tile_size / DENOISE_BLOCK, 1) * DENOISE_BLOCK};
    const DenoiseTiling tiling =
        options.tile_size > 0 ? DenoiseTiling{size, asked, margin} : choose_tiling(size, margin, device.info());
    if (options.make_room && device.allocated_bytes() + tiling.bytes() > device.info().memory) options.make_room();
    TileFilter filter{device, tiling.largest().x, tiling.largest().y};

    ColorPlanes color;
    for (const DenoiseTile& tile : tiling.tiles()) {
        TileTransfer transfer{filter, size, tile};
        filter.begin(tile.outer_size.x, tile.outer_size.y, options.tuning);
        for (int channel = 0; channel < gpu::CHANNEL_COUNT; ++channel)
            transfer.write_channel(channel, *input.at(channel));
        filter.filter();
        // Here, so that the host touches its fresh memory while the device works.
        for (std::vector<float>& values : color) values.resize(input[0]->size());
        for (int i = 0; i < 3; ++i) transfer.read_channel(gpu::CHANNEL_COLOR + i, color.at(i));
        for (std::size_t i = 0; i < layers.size(); ++i) {
            const DebugChannel& debug = debug_channels.at(i);
            if (layers[i].values.empty()) layers[i] = {debug.name, std::vector<float>(input[0]->size()), false};
            transfer.read_plane(debug.plane, debug.component, layers[i].values);
        }
    }
    return color;
}

} // namespace

void denoise_by_regression(Image& image, Device& device, const RegressionOptions& options) {
    std::vector<Channel> layers(options.debug_layers ? debug_channels.size() : 0);
    denoise_image(image, [&](const DenoiseInput& input, const Grid& grid) {
        return filter_color(input, {grid.width, grid.height}, device, options, layers);
    });
    for (Channel& layer : layers) {
        std::erase_if(image.channels, [&](const Channel& channel) { return channel.name == layer.name; });
        image.channels.push_back(std::move(layer));
    }
}

} // namespace angara::engine
