#include "session/report.h"

#include <nlohmann/json.hpp>

#include "angara/version.h"
#include "base/text.h"

namespace angara::engine {
namespace {

using Json = nlohmann::ordered_json;

/// A driver's names need not be UTF-8.
std::string text_of(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

Json worker_json(const WorkerStatistics& worker) {
    Json queue = Json::array(), kernels = Json::array();
    for (const KernelCombination& row : worker.queue.combinations) {
        queue.push_back({{"kernels", row.kernels}, {"seconds", row.seconds}, {"count", row.count}});
    }
    for (const KernelTime& row : worker.queue.kernels) {
        kernels.push_back({{"kernel", row.kernel}, {"seconds", row.seconds}, {"launches", row.launches}});
    }
    return {{"device", worker.device}, {"samples", worker.samples},
            {"rays", worker.rays},     {"shadow_rays", worker.shadow_rays},
            {"memory", worker.memory}, {"failed", worker.failed},
            {"queue", queue},          {"kernels", kernels}};
}

} // namespace

std::set<std::string> device_models(std::span<const WorkerStatistics> workers) {
    std::set<std::string> models;
    for (const WorkerStatistics& worker : workers) {
        if (worker.samples == 0) continue;
        // A remote worker lists its devices.
        for (const std::string_view model : split(worker.device, ';')) models.emplace(trimmed(model));
    }
    return models;
}

void stamp_header(RenderResult& result, const RenderSettings& settings) {
    std::set<std::string> models = device_models(result.workers);
    models.insert(result.earlier_devices.begin(), result.earlier_devices.end());
    std::string devices;
    for (const std::string& model : models) devices += (devices.empty() ? "" : "; ") + model;

    auto& header = result.image.attributes;
    header["angara.version"] = std::string{version()};
    header["angara.samples"] = result.samples_per_pixel;
    // As text, since EXR has no unsigned integer attribute.
    header["angara.seed"] = std::to_string(settings.seed);
    header["angara.devices"] = devices;
}

void add_to_totals(RenderResult& totals, const RenderResult& frame) {
    totals.image.window = frame.image.window;
    totals.samples += frame.samples;
    totals.samples_per_pixel = std::max(totals.samples_per_pixel, frame.samples_per_pixel);
    totals.limited_samples += frame.limited_samples;
    totals.invalid_samples += frame.invalid_samples;
    totals.compile_seconds += frame.compile_seconds;
    totals.render_seconds += frame.render_seconds;
    totals.denoise_seconds += frame.denoise_seconds;
    totals.workers.resize(frame.workers.size());
    for (std::size_t index = 0; index < frame.workers.size(); ++index) {
        const WorkerStatistics& worker = frame.workers[index];
        WorkerStatistics& sum = totals.workers[index];
        sum.device = worker.device;
        sum.samples += worker.samples;
        sum.rays += worker.rays;
        sum.shadow_rays += worker.shadow_rays;
        sum.memory = std::max(sum.memory, worker.memory);
        sum.failed = sum.failed || worker.failed;
        append_report(sum.queue, worker.queue);
    }
}

std::string statistics_json(const RenderResult& result, const StageTimes& times) {
    Json workers = Json::array();
    std::uint64_t rays = 0, shadow_rays = 0;
    for (const WorkerStatistics& worker : result.workers) {
        workers.push_back(worker_json(worker));
        rays += worker.rays;
        shadow_rays += worker.shadow_rays;
    }
    const Json seconds{{"load", times.import + times.build},
                       {"import", times.import},
                       {"build", times.build},
                       {"compile", times.discovery + result.compile_seconds},
                       {"render", result.render_seconds},
                       {"denoise", result.denoise_seconds},
                       {"write", times.write},
                       {"total", times.total}};
    return text_of({{"version", version()},
                    {"width", result.image.window.width},
                    {"height", result.image.window.height},
                    {"seconds", seconds},
                    {"samples", result.samples},
                    {"samples_per_pixel", result.samples_per_pixel},
                    {"limited_samples", result.limited_samples},
                    {"invalid_samples", result.invalid_samples},
                    {"rays", rays},
                    {"shadow_rays", shadow_rays},
                    {"workers", workers}});
}

} // namespace angara::engine
