#include "controller/light/sky.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <tbb/parallel_for.h>

#include "controller/light/atmosphere.h"
#include "controller/light/cell_table.h"
#include "controller/light/light_texels.h"

namespace angara::engine {
namespace {

constexpr double pi = std::numbers::pi;
/// A cell of a larger map holds several texels. At this size the sun still spans three cells.
constexpr std::size_t max_columns = 2048, max_rows = 1024;
/// A map that rises above its mean by less than this share is as good as uniform, and is not sampled.
constexpr double least_contrast = 1e-3;

/// The share of all directions that a row covers.
double row_share(std::size_t row, std::size_t rows) {
    const double step = pi / static_cast<double>(rows);
    return std::sin((static_cast<double>(row) + 0.5) * step) * std::sin(0.5 * step);
}

/// The grey value of each texel.
struct GreyMap {
    std::size_t width, height;
    std::vector<float> values;

    /// Row `y` of the bilinear map, averaged over each texel, in which it takes an eighth from either neighbour.
    std::vector<float> filtered_row(std::size_t y) const {
        const float* above = &values[(y == 0 ? 0 : y - 1) * width];
        const float* middle = &values[y * width];
        const float* below = &values[std::min(y + 1, height - 1) * width];
        std::vector<float> row(width + 2);
        for (std::size_t x = 0; x < width; ++x) row[x + 1] = 0.75f * middle[x] + 0.125f * (above[x] + below[x]);
        row.front() = row[width];
        row.back() = row[1];
        for (std::size_t x = 0; x < width; ++x) row[x] = 0.75f * row[x + 1] + 0.125f * (row[x] + row[x + 2]);
        row.resize(width);
        return row;
    }

    /// The mean of the texels that each cell of a row touches.
    std::vector<float> cell_row(std::size_t row, std::size_t rows, std::size_t columns) const {
        if (rows == height && columns == width) return filtered_row(row);
        const std::size_t top = row * height / rows, bottom = ((row + 1) * height + rows - 1) / rows;
        std::vector<float> cells(columns);
        for (std::size_t y = top; y < bottom; ++y) {
            const std::vector<float> texels = filtered_row(y);
            for (std::size_t cell = 0; cell < columns; ++cell) {
                const std::size_t left = cell * width / columns, right = ((cell + 1) * width + columns - 1) / columns;
                const float weight = 1 / static_cast<float>((right - left) * (bottom - top));
                for (std::size_t x = left; x < right; ++x) cells[cell] += texels[x] * weight;
            }
        }
        return cells;
    }
};

GreyMap store_texels(const Bitmap& map, CompiledSky& sky) {
    const std::size_t width = sky.layout.width, height = sky.layout.height;
    GreyMap greys{width, height, std::vector<float>(width * height)};
    auto* texels = sky.arena.at<PackedTexel>(sky.layout.texels);
    std::vector<vec3> row_sums(height), row_maxima(height);
    tbb::parallel_for(std::size_t{0}, height, [&](std::size_t y) {
        vec3 sum{0}, brightest{0};
        for (std::size_t x = 0; x < width; ++x) {
            const vec3 color = read_texel(map, x, y);
            texels[y * width + x] = pack_texel(color);
            greys.values[y * width + x] = grey(color);
            sum += color;
            brightest = glm::max(brightest, color);
        }
        row_sums[y] = sum;
        row_maxima[y] = brightest;
    });

    dvec3 mean{0};
    sky.plain.brightest = vec3{0};
    for (std::size_t y = 0; y < height; ++y) {
        mean += dvec3{row_sums[y]} * (row_share(y, height) / static_cast<double>(width));
        sky.plain.brightest = glm::max(sky.plain.brightest, row_maxima[y]);
    }
    sky.plain.mean = mean;
    return greys;
}

// Karlik et al. 2019, "MIS Compensation": BSDF sampling finds an even light, so only what exceeds the mean is sampled.
void store_distribution(const GreyMap& greys, CompiledSky& sky) {
    const std::size_t rows = sky.layout.rows.count, columns = sky.layout.columns.count;
    const float mean = grey(sky.plain.mean);
    std::vector<float> row_weights(rows);
    tbb::parallel_for(std::size_t{0}, rows, [&](std::size_t row) {
        std::vector<float> cells = greys.cell_row(row, rows, columns);
        for (float& cell : cells) cell = std::max(cell - mean, 0.0f);
        const double sum = fill_cell_table(sky.arena, sky.layout.columns, row, cells);
        row_weights[row] = static_cast<float>(sum * row_share(row, rows) / static_cast<double>(columns));
    });
    const double excess = fill_cell_table(sky.arena, sky.layout.rows, 0, row_weights);
    sky.plain.sampled_irradiance = excess > least_contrast * mean ? static_cast<float>(pi * excess) : 0;
}

void store_map(const Bitmap& map, CompiledSky& sky) {
    const auto width = static_cast<std::size_t>(map.width), height = static_cast<std::size_t>(map.height);
    if (map.width <= 0 || map.height <= 0 || width * height > std::size_t{1} << 30) {
        fail(ErrorKind::input, "{}: a sky map of {} x {} texels cannot be used; it needs from 1 to 2^30", map.name,
             map.width, map.height);
    }
    const std::size_t rows = std::min(height, max_rows), columns = std::min(width, max_columns);
    sky.arena.reserve(width * height * sizeof(PackedTexel) + (rows + 32) * (3 * columns + 32) * sizeof(float));
    sky.layout.width = static_cast<std::uint32_t>(width);
    sky.layout.height = static_cast<std::uint32_t>(height);
    sky.layout.texels = sky.arena.allocate<PackedTexel>(width * height);
    sky.layout.rows = allocate_cell_table(sky.arena, rows, 1);
    sky.layout.columns = allocate_cell_table(sky.arena, columns, rows);
    store_distribution(store_texels(map, sky), sky);
}

} // namespace

CompiledSky compile_sky(const std::optional<Sky>& sky) {
    CompiledSky compiled;
    if (!sky) return compiled;
    if (const std::optional<BakedDaylight> baked = bake_outdoor_sky(*sky)) {
        store_map(baked->map, compiled);
        compiled.plain.sun = baked->sun;
    } else if (sky->map) {
        store_map(*map_of(*sky), compiled);
    }
    adjust_sky(compiled, to_engine(sky->color), to_radians(sky->rotation));
    return compiled;
}

void adjust_sky(CompiledSky& sky, const vec3& color, float rotation) {
    const double turns = rotation / (2 * pi);
    sky.layout.color = pack(color, static_cast<float>(turns - std::floor(turns)));
    sky.layout.irradiance = sky.plain.sampled_irradiance * grey(color);
    sky.mean = sky.plain.mean * color;
    sky.brightest = max_component(sky.plain.brightest * color);
    if (!sky.plain.sun) return;

    const vec3 direction = sky.plain.sun->direction;
    const float cosine = std::cos(rotation), sine = std::sin(rotation);
    sky.sun = sky.plain.sun;
    sky.sun->direction = {direction.x * cosine + direction.z * sine, direction.y,
                          direction.z * cosine - direction.x * sine};
    sky.sun->irradiance *= color;
    sky.brightest += max_component(sky.sun->irradiance) / static_cast<float>(pi * sky.sun->angle * sky.sun->angle / 4);
}

} // namespace angara::engine
