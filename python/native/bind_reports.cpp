// What `angara devices`, `cache`, `info`, `compare` and `bench` report.

#include "angara/benchmark.h"
#include "angara/compare.h"
#include "angara/devices.h"
#include "angara/fields.h"
#include "angara/inspection.h"
#include "functions.h"

namespace angara::python {

template <>
struct Convert<std::chrono::system_clock::time_point> {
    static nb::object write(std::chrono::system_clock::time_point time) {
        return nb::float_(std::chrono::duration<double>{time.time_since_epoch()}.count());
    }
    static std::string annotation() { return "float"; }
};

template <typename Item>
struct Convert<SharedList<Item>> {
    static nb::object write(const SharedList<Item>& items) { return list_object(items); }
    static std::string annotation() { return Convert<std::vector<Item>>::annotation(); }
};

namespace {

void add_device_records() {
    using Device = DeviceDescription;
    add_result<Device>("DeviceDescription", "An OpenCL device.",
                       {result("index", &Device::index, "For a renderer's `devices`"), result("name", &Device::name),
                        result("driver", &Device::driver), result("is_gpu", &Device::is_gpu),
                        result("memory", &Device::memory, "In bytes"),
                        result("largest_buffer", &Device::largest_buffer, "In bytes"),
                        result("is_cpu", &Device::is_cpu), result("vendor", &Device::vendor),
                        result("version", &Device::version), result("platform", &Device::platform),
                        result("compute_units", &Device::compute_units), result("uuid", &Device::uuid),
                        result("pci_address", &Device::pci_address), result("is_integrated", &Device::is_integrated)});
    add_result<DeviceSurvey>("DeviceSurvey", "The machine's devices.",
                             {result("devices", &DeviceSurvey::devices),
                              result("hints", &DeviceSurvey::hints, "Why a GPU is missing, and what to do")});
    add_result<KnownAnswer>("KnownAnswer",
                            "A small scene whose mean follows from physics, and what a device made of it.",
                            {result("name", &KnownAnswer::name), result("expected", &KnownAnswer::expected),
                             result("tolerance", &KnownAnswer::tolerance), result("measured", &KnownAnswer::measured),
                             result("passed", &KnownAnswer::passed)});
    add_result<DeviceCheck>("DeviceCheck", "Whether a device renders correctly.",
                            {result("passed", &DeviceCheck::passed), result("answers", &DeviceCheck::answers),
                             result("error", &DeviceCheck::error, "Why it could not render the next scene")});
    add_result<CachedProgram>("CachedProgram", "A file in a cache of compiled kernels.",
                              {result("file", &CachedProgram::file), result("program", &CachedProgram::program),
                               result("device", &CachedProgram::device), result("bytes", &CachedProgram::bytes),
                               result("last_used", &CachedProgram::last_used, "As `time.time` counts"),
                               result("in_system_cache", &CachedProgram::in_system_cache)});
    add_result<CacheContents>("CacheContents", "A cache of compiled kernels.",
                              {result("directory", &CacheContents::directory),
                               result("programs", &CacheContents::programs, "The most recently used first")});
    add_result<ClearedKernels>("ClearedKernels", "What was removed from a cache.",
                               {result("directory", &ClearedKernels::directory),
                                result("files", &ClearedKernels::files), result("bytes", &ClearedKernels::bytes)});
}

void add_summary_records() {
    add_choices<Projection>({projection_names.begin(), projection_names.end()});
    add_result<Identity>("Identity", "A name, and the number that stands for it in an ID channel.",
                         {result("name", &Identity::name), result("id", &Identity::id),
                          result("collided", &Identity::collided, "Whether its ID depends on the rest of the scene")});
    add_result<CameraSummary>("CameraSummary", "A camera of a scene.",
                              {result("name", &CameraSummary::name), result("path", &CameraSummary::path),
                               result("projection", &CameraSummary::projection), result("fov", &CameraSummary::fov),
                               result("height", &CameraSummary::height), result("position", &CameraSummary::position),
                               result("is_view", &CameraSummary::is_view)});
    add_result<MemorySummary>("MemorySummary", "The bytes that a frame takes on each device.",
                              {result("geometry", &MemorySummary::geometry),
                               result("textures", &MemorySummary::textures), result("sky", &MemorySummary::sky),
                               result("film", &MemorySummary::film), result("other", &MemorySummary::other)});
    using Summary = SceneSummary;
    add_result<Summary>("SceneSummary", "What a scene holds.",
                        {result("triangles", &Summary::triangles, "Of the meshes in use, each once"),
                         result("vertices", &Summary::vertices),
                         result("volumes", &Summary::volumes),
                         result("voxels", &Summary::voxels, "Those that the volumes' grids store"),
                         result("placed_triangles", &Summary::placed_triangles, "Of all objects together"),
                         result("strands", &Summary::strands),
                         result("points", &Summary::points),
                         result("nodes", &Summary::nodes),
                         result("textures", &Summary::textures),
                         result("lamps", &Summary::lamps),
                         result("bounds", &Summary::bounds),
                         result("cameras", &Summary::cameras),
                         result("variants", &Summary::variants),
                         result("animations", &Summary::animations),
                         result("objects", &Summary::objects),
                         result("meshes", &Summary::meshes),
                         result("materials", &Summary::materials),
                         result("groups", &Summary::groups),
                         result("memory", &Summary::memory),
                         result("files", &Summary::files, "Every file that was read"),
                         result("unsupported", &Summary::unsupported, "What they hold that is not rendered")});
}

void add_comparison_records() {
    using Options = CompareOptions;
    add_record<Options>(
        "CompareOptions", "When two images agree.",
        {member("absolute", &Options::absolute, "A value may be off by absolute + relative * |reference|"),
         member("relative", &Options::relative),
         member("outliers", &Options::outliers, "The share of a layer's pixels that may be off by more"),
         member("sigmas", &Options::sigmas, "How many standard deviations of known noise it may be off besides"),
         member("variance_factor", &Options::variance_factor, "How much more variance than the reference's"),
         member("max_rmse", &Options::max_rmse, "Judges by this alone, except for IDs"),
         member("layers", &Options::layers, "Empty for all")});
    add_result<ComparisonReport>("ComparisonReport", "Whether two images agree.",
                                 {result("agrees", &ComparisonReport::agrees),
                                  result("text", &ComparisonReport::text, "The figures and faults, as a table"),
                                  result("json", &ComparisonReport::json, "The same as JSON")});
}

void add_benchmark_records() {
    add_result<Benchmark>(
        "Benchmark", "How fast one scene renders.",
        {result("scene", &Benchmark::scene), result("load", &Benchmark::import, "Seconds to read the file"),
         result("build", &Benchmark::build, "Seconds to compile the scene"),
         result("device", &Benchmark::device, "Seconds to build programs and to upload"),
         result("first_frame", &Benchmark::first_frame, "Seconds for a frame of one sample"),
         result("samples_per_second", &Benchmark::samples_per_second),
         result("noise", &Benchmark::noise, "The relative variance between two seeds"),
         result("efficiency", &Benchmark::efficiency, "1 / (noise * seconds)"),
         result("rays_per_second", &Benchmark::rays_per_second),
         result("bounce_rays_per_second", &Benchmark::bounce_rays_per_second),
         result("shadow_rays_per_second", &Benchmark::shadow_rays_per_second),
         result("rays_per_sample", &Benchmark::rays_per_sample),
         result("shadow_rays_per_sample", &Benchmark::shadow_rays_per_sample),
         result("memory", &Benchmark::memory, "Bytes of the worker that uses most"),
         result("kernel_seconds", &Benchmark::kernel_seconds), result("kernel_table", &Benchmark::kernel_table)});
    add_result<Latency>("Latency", "Seconds from a change to its first picture, over many changes.",
                        {result("median", &Latency::median), result("ninth_decile", &Latency::ninth_decile),
                         result("longest", &Latency::longest), result("changes", &Latency::changes),
                         result("at_full_size", &Latency::at_full_size)});
    add_result<LatencyBenchmark>(
        "LatencyBenchmark", "How soon an interactive render answers.",
        {result("camera_move", &LatencyBenchmark::camera_move), result("value_edit", &LatencyBenchmark::value_edit)});
}

DeviceCheck check_device_at(int index, RendererOptions options) {
    options.devices = std::to_string(index);
    return check_device(chosen_devices(options).front(), options);
}

SceneSummary inspect_scene(const Scene& scene, const RenderSettings& settings) {
    return inspect(scene, settings, log_callback(), log_level());
}

ComparisonReport compare(const std::filesystem::path& image, const std::filesystem::path& reference,
                         const CompareOptions& options, const std::optional<std::filesystem::path>& difference,
                         const std::optional<std::filesystem::path>& page) {
    const ExitHold hold = exit_guard().hold();
    return compare_image_files(image, reference, options, {difference, page, log_callback()});
}

void average(const std::vector<std::filesystem::path>& renders, const std::filesystem::path& output) {
    const ExitHold hold = exit_guard().hold();
    average_renders(renders, output);
}

} // namespace

void bind_reports(Module& module) {
    add_device_records();
    add_summary_records();
    add_comparison_records();
    add_benchmark_records();
    module.slow("survey_devices", survey_devices);
    module.slow("chosen_devices", chosen_devices);
    module.slow("check_device", check_device_at);
    module.slow("list_kernel_cache", list_kernel_cache);
    module.slow("clear_kernel_cache", clear_kernel_cache);
    module.slow("inspect", inspect_scene);
    module.slow("compare_image_files", compare);
    module.slow("average_renders", average);
    module.slow("run_benchmark", run_benchmark);
    module.slow("measure_latency", measure_latency);
}

} // namespace angara::python
