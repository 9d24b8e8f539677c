#include "render/memory_need.h"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/ranges.h>

#include "angara/settings.h"
#include "base/text.h"
#include "film/aovs.h"
#include "guiding/schedule.h"
#include "render/device_scene.h"
#include "render/programs.h"
#include "shared/planes.h"
#include "shared/pool.h"

namespace angara::engine {
namespace {

struct Part {
    std::string_view name;
    std::uint64_t MemoryNeed::*bytes;
    std::string_view remedy;
};

constexpr Part geometry{"geometry", &MemoryNeed::geometry,
                        "fewer triangles or voxels, or instances of repeated meshes"};
constexpr Part textures{"textures", &MemoryNeed::textures, "a smaller --max-texture-size"};
constexpr Part sky{"sky", &MemoryNeed::sky, "a smaller sky map"};
constexpr Part film{"film", &MemoryNeed::film, "a smaller --size, a --crop, or fewer AOVs"};
constexpr Part other{"other", &MemoryNeed::other, "fewer emissive triangles, or --sampler plain"};
constexpr std::array parts{geometry, textures, sky, film, other};

const Part& part_of(SceneBuffer buffer, const CompiledScene& scene) {
    if (buffer == SceneBuffer::lookup && scene.layout.volumes.node_count > 0) return geometry;
    if (buffer == SceneBuffer::geometry || buffer == SceneBuffer::objects) return geometry;
    if (buffer == SceneBuffer::sky) return sky;
    return buffer >= SceneBuffer::texels0 ? textures : other;
}

/// `largest` is the most that one buffer must hold of these bytes.
void add_buffers(MemoryNeed& need, const Part& part, std::uint64_t bytes, std::uint64_t largest) {
    need.*part.bytes += bytes;
    if (largest <= need.largest_buffer) return;
    need.largest_buffer = largest;
    need.largest_part = part.name;
}

void add_buffer(MemoryNeed& need, const Part& part, std::uint64_t bytes) { add_buffers(need, part, bytes, bytes); }

using gpu::float4, gpu::PathSlot, gpu::uint, gpu::uint4, gpu::ulong;

#define ANGARA_COUNT(type, name, arrays) bytes += sizeof(type) * (arrays);

std::uint64_t path_state_bytes(const CompiledScene& scene, ShadingLevel level, const AovPlan& aovs) {
    std::uint64_t bytes = 0;
    BASE_POOL_FIELDS(ANGARA_COUNT)
    const bool has_glass = scene.layout.glass.count > 0;
    if (level != ShadingLevel::plain || has_glass) {
        FULL_POOL_FIELDS(ANGARA_COUNT)
    }
    if (aovs.light_passes) {
        PASS_POOL_FIELDS(ANGARA_COUNT)
    }
    if (has_glass) {
        GLASS_POOL_FIELDS(ANGARA_COUNT)
    }
    return bytes + (scene.graphs.arrays() + aovs.layout.path_words) * sizeof(float4);
}

std::uint64_t connection_bytes(ShadingLevel level) {
    std::uint64_t bytes = 0;
    CONNECTION_FIELDS(ANGARA_COUNT, level == ShadingLevel::full ? FULL_CONNECTION_WORDS : CONNECTION_WORDS)
    return bytes;
}

#undef ANGARA_COUNT

std::uint64_t path_plane_bytes(const AovPlan& aovs) {
    const std::size_t scratch =
        (aovs.guide_rays > 0 ? GUIDE_SCRATCH_PLANES : 0) + (aovs.wants(gpu::AOV_cryptomatte) ? MANY_RAYS : 0);
    return (aovs.planes.size() + scratch) * sizeof(float);
}

/// For the largest part, and for every other that holds a fifth or more.
std::string remedies(const MemoryNeed& need) {
    auto largest = parts;
    std::ranges::stable_sort(largest, std::greater{}, [&](const Part& part) { return need.*part.bytes; });
    std::vector<std::string_view> chosen;
    for (const Part& part : largest) {
        if (chosen.empty() || need.*part.bytes >= need.total() / 5) chosen.push_back(part.remedy);
    }
    return fmt::format("{}", fmt::join(chosen, "; or "));
}

/// The first of the remedies, where a budget for the textures is enough.
std::string budget_remedy(const MemoryNeed& need, const DeviceInfo& device) {
    const std::uint64_t rest = need.total() - need.textures, least = need.texture_needs.least_budget;
    if (rest >= device.memory || (need.largest_buffer > device.largest_buffer && need.largest_part != textures.name))
        return "";
    // Each texture goes to the emptiest buffer, so the fullest is ahead of the others by one texture at most.
    const std::uint64_t buffer = std::min(device.largest_buffer, device.memory);
    const std::uint64_t in_buffers =
        buffer + (TEXEL_BUFFERS - 1) * (buffer - std::min(buffer, need.texture_needs.largest));
    const std::uint64_t room = device.memory - rest;
    if (std::min(room, in_buffers) < least) return "";
    // The driver, and paths beyond the fewest, take memory too.
    return fmt::format("--texture-budget {}; or ", std::max(least, std::min(room - room / 8, in_buffers)));
}

} // namespace

MemoryNeed memory_need(const CompiledScene& scene, const RenderSettings& settings) {
    return memory_need(scene, settings, AovPlan{scene, settings});
}

MemoryNeed memory_need(const CompiledScene& scene, const RenderSettings& settings, const AovPlan& aovs) {
    MemoryNeed need;
    need.texture_needs = scene.textures;
    for (std::size_t i = 0; i < scene_buffer_count; ++i) {
        const auto arena = static_cast<SceneBuffer>(i);
        const std::uint64_t bytes = buffer_size(scene.buffers.at(i));
        add_buffers(need, part_of(arena, scene), bytes,
                    arena == SceneBuffer::geometry ? least_geometry_buffer(bytes) : bytes);
    }
    need.other += std::uint64_t{GEOMETRY_BUFFERS - 1} * GEOMETRY_OVERLAP;

    const Window window = settings.crop.value_or(Window{0, 0, settings.width, settings.height});
    const std::uint64_t pixels = static_cast<std::uint64_t>(window.width) * window.height;
    add_buffer(need, film, pixels * aovs.sums.size() * sizeof(std::uint64_t));
    // Adaptive sampling and a resumed render list the pixels that still lack samples.
    add_buffer(need, film, pixels * sizeof(std::uint32_t));
    if (!aovs.planes.empty()) {
        const std::size_t identities = scene.objects.size() + scene.materials.size();
        add_buffer(need, film, identities * sizeof(gpu::IdentityRecord));
        add_buffer(need, film, sizeof(gpu::PlanePass));
    }

    const ShadingLevel level = shading_level(scene, settings, aovs);
    need.path_state = path_state_bytes(scene, level, aovs);
    need.connection = scene.layout.glass.count > 0 ? connection_bytes(level) : 0;
    need.path_planes = path_plane_bytes(aovs);
    need.other += sizeof(gpu::Frame) + sizeof(gpu::Work) + sizeof(gpu::Counters) +
                  GROUP_SIZE * (need.path_state + need.path_planes + need.connection);
    need.other += Schedule{settings}.device_bytes(settings.samples);
    return need;
}

std::string describe_parts(const MemoryNeed& need) {
    std::array<std::string, parts.size()> sizes;
    std::ranges::transform(parts, sizes.begin(), [&](const Part& part) {
        return fmt::format("{} {}", part.name, format_bytes(need.*part.bytes));
    });
    return fmt::format("{}", fmt::join(sizes, ", "));
}

void check_fit(const MemoryNeed& need, const DeviceInfo& device) {
    const bool fits_in_all = need.total() <= device.memory;
    if (fits_in_all && need.largest_buffer <= device.largest_buffer) return;

    const std::string sizes =
        fmt::format("the scene needs {} ({}) and device {} ({}) has {}", format_bytes(need.total()),
                    describe_parts(need), device.index, device.name, format_bytes(device.memory));
    const std::string largest = format_bytes(std::min(device.largest_buffer, device.memory));
    if (!fits_in_all)
        fail(ErrorKind::device, "{}, at most {} in one buffer; try {}{}", sizes, largest, budget_remedy(need, device),
             remedies(need));
    const Part& part = *std::ranges::find(parts, need.largest_part, &Part::name);
    fail(ErrorKind::device, "{}, but at most {} in one buffer, where one for the {} takes {}; try {}{}", sizes, largest,
         part.name == other.name ? "lights" : part.name, format_bytes(need.largest_buffer), budget_remedy(need, device),
         part.remedy);
}

} // namespace angara::engine
