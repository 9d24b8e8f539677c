#include "controller/light/lamp_patterns.h"

#include <numeric>

#include <tbb/parallel_for.h>

#include "controller/light/light_texels.h"
#include "scene/ies_profile.h"
#include "scene/lamp_emission.h"
#include "shared/lamp_tables.h"

namespace angara::engine {

vec3 LampPatterns::attach(const Light& light, gpu::Lamp& lamp) {
    if (const IesProfile* profile = used_profile(light)) {
        if (!profiles_.contains(profile)) profiles_[profile] = store(*profile);
        lamp.profile = profiles_[profile];
    }
    const Bitmap* bitmap = used_texture(light);
    if (bitmap == nullptr) return vec3{1};
    if (!images_.contains(bitmap)) images_[bitmap] = store(*bitmap);
    lamp.image = images_[bitmap].offset;
    return images_[bitmap].mean;
}

std::uint32_t LampPatterns::store(const IesProfile& profile) {
    std::vector<float> angles = profile.polar_angles, values = profile.candela;
    angles.insert(angles.end(), profile.longitudes.begin(), profile.longitudes.end());
    for (float& value : values) value /= profile.peak;
    const gpu::LampProfile record{pack(profile.pole),
                                  pack(profile.meridian),
                                  pack(profile.east),
                                  static_cast<std::uint32_t>(profile.polar_angles.size()),
                                  static_cast<std::uint32_t>(profile.longitudes.size()),
                                  arena_.append(angles),
                                  arena_.append(values)};
    return arena_.append(std::vector{record});
}

LampPatterns::StoredImage LampPatterns::store(const Bitmap& bitmap) {
    const auto width = static_cast<std::size_t>(bitmap.width), height = static_cast<std::size_t>(bitmap.height);
    const gpu::LampImage record{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height),
                                arena_.allocate<PackedTexel>(width * height)};
    auto* texels = arena_.at<PackedTexel>(record.texels);
    std::vector<dvec3> row_sums(height, dvec3{0});
    tbb::parallel_for(std::size_t{0}, height, [&](std::size_t y) {
        for (std::size_t x = 0; x < width; ++x) {
            const vec3 color = read_texel(bitmap, x, y);
            texels[y * width + x] = pack_texel(color);
            row_sums[y] += color;
        }
    });
    const dvec3 sum = std::accumulate(row_sums.begin(), row_sums.end(), dvec3{0});
    return {arena_.append(std::vector{record}), sum / static_cast<double>(width * height)};
}

} // namespace angara::engine
