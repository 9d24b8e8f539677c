#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "angara/job.h"
#include "angara/session.h"

namespace angara {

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
    /// The first worker's kernels with their seconds, the longest first; and the table that a profiled batch logs.
    std::vector<std::pair<std::string, double>> kernel_seconds;
    std::string kernel_table;
};

/// Renders the scene four times, without any time limit or noise threshold. The session needs
/// `RendererOptions::profile`.
Benchmark run_benchmark(Session& session, const SceneSource& scene);

/// Seconds from a change to its first picture, over many changes.
struct Latency {
    double median = 0, ninth_decile = 0, longest = 0;
    int changes = 0, at_full_size = 0;
};

struct LatencyBenchmark {
    Latency camera_move, value_edit;
};

/// Moves the camera and edits a material of an interactive render, each while it is refining. The time includes drawing
/// the picture for a screen.
LatencyBenchmark measure_latency(const RendererOptions& options, const Scene& scene, const RenderSettings& settings);

} // namespace angara
