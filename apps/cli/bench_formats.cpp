#include "cli/bench_formats.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "angara/text.h"

namespace angara::cli {

std::string format_benchmark(const Benchmark& b) {
    return fmt::format(
        "{}\n"
        "  start-up    {:.3f} s: read {:.3f}, build {:.3f}, programs and upload {:.3f}, one sample {:.3f}\n"
        "  sampling    {:.4g} Msamples/s, noise {:.3g}, efficiency {:.4g}\n"
        "  Mrays/s     all {:.4g}, bounce {:.4g}, shadow {:.4g}\n"
        "  per sample  {:.2f} rays, {:.2f} shadow rays\n"
        "  memory      {}\n{}\n",
        safe_text(b.scene), b.import + b.build + b.device + b.first_frame, b.import, b.build, b.device, b.first_frame,
        b.samples_per_second / 1e6, b.noise, b.efficiency, b.rays_per_second / 1e6, b.bounce_rays_per_second / 1e6,
        b.shadow_rays_per_second / 1e6, b.rays_per_sample, b.shadow_rays_per_sample, byte_count_text(b.memory),
        b.kernel_table);
}

std::string benchmarks_json(const std::vector<Benchmark>& benchmarks) {
    auto list = nlohmann::ordered_json::array();
    for (const Benchmark& b : benchmarks) {
        nlohmann::ordered_json& entry = list.emplace_back();
        entry["scene"] = b.scene;
        entry["seconds"] = {
            {"import", b.import}, {"build", b.build}, {"device", b.device}, {"first_frame", b.first_frame}};
        entry["samples_per_second"] = b.samples_per_second;
        entry["noise"] = b.noise;
        entry["efficiency"] = b.efficiency;
        entry["rays_per_second"] = {
            {"all", b.rays_per_second}, {"bounce", b.bounce_rays_per_second}, {"shadow", b.shadow_rays_per_second}};
        entry["rays_per_sample"] = {{"all", b.rays_per_sample}, {"shadow", b.shadow_rays_per_sample}};
        entry["memory"] = b.memory;
        for (const auto& [kernel, seconds] : b.kernel_seconds) entry["kernel_seconds"][kernel] = seconds;
    }
    return list.dump(2, ' ', true, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

std::string format_latency(const LatencyBenchmark& benchmark) {
    const auto row = [](const Latency& times) {
        return fmt::format("median {:.1f} ms, nine in ten within {:.1f} ms, longest {:.1f} ms; {} of {} at full size",
                           1000 * times.median, 1000 * times.ninth_decile, 1000 * times.longest, times.at_full_size,
                           times.changes);
    };
    return fmt::format("  camera move  {}\n  value edit   {}\n", row(benchmark.camera_move), row(benchmark.value_edit));
}

} // namespace angara::cli
