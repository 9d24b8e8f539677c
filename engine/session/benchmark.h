#pragma once

#include <string>
#include <vector>

#include "render/renderer.h"
#include "session/shot.h"

namespace angara::engine {

/// How fast one scene renders.
struct Benchmark {
    std::string scene;
    /// Seconds: reading the file, compiling the scene, building programs and uploading, and a frame of one sample.
    double import = 0, build = 0, device = 0, first_frame = 0;
    double samples_per_second = 0;
    /// The relative variance between two seeds, without the worst 0.1% of pixels, and 1 / (noise x seconds).
    double noise = 0, efficiency = 0;
    /// Rays in a second of their kernel's time, summed over workers. Bounce rays are those after the first bounce.
    double rays_per_second = 0, bounce_rays_per_second = 0, shadow_rays_per_second = 0;
    double rays_per_sample = 0, shadow_rays_per_sample = 0;
    /// Of the worker that uses most.
    std::uint64_t memory = 0;
    /// The first worker's.
    QueueReport kernels;
};

/// `renderer` must have been made with `profile`.
Benchmark run_benchmark(Renderer& renderer, const std::filesystem::path& path, const ImportOptions& options,
                        const Overrides& overrides);

std::string format_benchmark(const Benchmark& benchmark);
std::string benchmarks_json(const std::vector<Benchmark>& benchmarks);

} // namespace angara::engine
