// What `angara bench` prints.
#pragma once

#include <string>
#include <vector>

#include "angara/benchmark.h"

namespace angara::cli {

std::string format_benchmark(const Benchmark& benchmark);
std::string benchmarks_json(const std::vector<Benchmark>& benchmarks);
std::string format_latency(const LatencyBenchmark& benchmark);

} // namespace angara::cli
