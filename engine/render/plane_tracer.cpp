#include "render/plane_tracer.h"

#include <algorithm>

#include <tbb/parallel_for_each.h>

#include "film/cryptomatte.h"
#include "render/programs.h"

namespace angara::engine {
namespace {

/// Enough to fill the largest GPU twice, while all planes together stay within a few hundred megabytes.
constexpr std::uint32_t largest_slice = 1U << 19;

std::vector<gpu::IdentityRecord> identity_records(const CompiledScene& scene, bool with_mattes) {
    const auto matte = [&](const std::string& label) { return with_mattes ? matte_id(label) : 0; };
    std::vector<gpu::IdentityRecord> records;
    records.reserve(scene.objects.size() + scene.materials.size());
    for (std::size_t i = 0; i < scene.objects.size(); ++i) {
        const ObjectLinks& links = scene.object_links[i];
        records.push_back({scene.objects[i].id, matte(scene.object_labels[i]), scene.meshes[links.mesh].id,
                           scene.groups[links.group].id});
    }
    for (std::size_t i = 0; i < scene.materials.size(); ++i)
        records.push_back({scene.materials[i].id, matte(scene.material_labels[i])});
    return records;
}

std::vector<Channel> with_values(std::vector<Channel> channels, std::size_t pixels) {
    tbb::parallel_for_each(channels, [&](Channel& channel) { channel.values.resize(pixels); });
    return channels;
}

} // namespace

PlaneTracer::PlaneTracer(Device& device, const PathTracer& tracer, const CompiledScene& scene,
                         const RenderSettings& settings, const AovPlan& plan)
    : device_(device), pixel_count_(tracer.pixel_count()),
      // Fresh host memory takes about as long to touch as the device takes to trace.
      allocation_(std::async(std::launch::async, with_values, plan.planes, pixel_count_)) {
    pass_.stride = std::min({pixel_count_, tracer.capacity(), largest_slice});
    pass_.few_rays = std::min(settings.samples, FEW_RAYS);
    pass_.many_rays = std::min(settings.samples, MANY_RAYS);
    pass_.guide_rays = plan.guide_rays;
    pass_.first_guide_scratch = plan.planes.size();
    pass_.first_scratch = pass_.first_guide_scratch + (plan.guide_rays > 0 ? GUIDE_SCRATCH_PLANES : 0);
    pass_.first_material = scene.objects.size();
    pass_.depth_miss = settings.depth_miss;
    pass_.ao_distance = settings.ao_distance;

    const bool mattes = plan.wants(gpu::AOV_cryptomatte);
    const std::vector<gpu::IdentityRecord> records = identity_records(scene, mattes);
    identities_ = device.allocate(std::span{records}.size_bytes(), "the IDs");
    device.queue().write(identities_, std::as_bytes(std::span{records}));
    pass_buffer_ = device.allocate(sizeof pass_, "the AOVs' settings");
    planes_ = device.allocate(
        (std::size_t{pass_.first_scratch} + (mattes ? pass_.many_rays : 0)) * pass_.stride * sizeof(float), "the AOVs");

    std::vector<const Buffer*> arguments = tracer.arguments();
    arguments.insert(arguments.end(), {&pass_buffer_, &identities_, &planes_});
    for (const PlaneStage& stage : plane_stages(scene, plan)) {
        Kernel& kernel = device.kernel(stage.stage.program, stage.stage.kernel);
        if (!stage.is_borrowed) kernel.set_arguments(arguments);
        launches_.push_back({&kernel, stage.is_guide ? stage.rays : std::min(stage.rays, pass_.many_rays)});
    }
}

void PlaneTracer::launch_slice() {
    Queue& queue = device_.queue();
    const std::uint32_t rays = std::ranges::max(launches_, {}, &Launch::rays).rays;
    for (pass_.ray = 0; pass_.ray <= rays; ++pass_.ray) {
        queue.write_async(pass_buffer_, std::as_bytes(std::span{&pass_, 1}));
        for (const Launch& launch : launches_) {
            if (launch.rays == 0 ? pass_.ray == rays : pass_.ray < launch.rays)
                queue.launch(*launch.kernel, pass_.pixel_count, GROUP_SIZE);
        }
    }
}

void PlaneTracer::advance() {
    pass_.pixel_count = std::min(pass_.stride, pixel_count_ - pass_.first_pixel);
    launch_slice();
    if (allocation_.valid()) channels_ = allocation_.get();
    for (std::size_t plane = 0; plane < channels_.size(); ++plane) {
        const auto slice = std::span{channels_[plane].values}.subspan(pass_.first_pixel, pass_.pixel_count);
        device_.queue().read(planes_, std::as_writable_bytes(slice), plane * pass_.stride * sizeof(float));
    }
    pass_.first_pixel += pass_.pixel_count;
}

} // namespace angara::engine
