#include "session/output_files.h"

#include <algorithm>

#include "base/first_error.h"
#include "image/view.h"
#include "session/checkpoint_access.h"
#include "session/finished.h"

namespace angara::engine {

namespace fs = std::filesystem;

bool BatchPlan::is_pattern(const fs::path& path) const {
    return fill_pattern(path, {.number = sequence.has_frames() ? std::optional{0} : std::nullopt}) != path;
}

std::vector<fs::path> aov_files(const fs::path& image, std::span<const View> views) {
    std::vector<fs::path> files;
    if (output_format(image) == ImageFormat::exr) return files;
    for (const View& view : views) files.push_back(view_path(image, view));
    return files;
}

FrameFiles::FrameFiles(const BatchPlan& plan, const FrameName& name, std::span<const View> views) {
    for (const fs::path& pattern : plan.outputs) {
        images.push_back(fill_pattern(pattern, name));
        std::ranges::move(aov_files(images.back(), views), std::back_inserter(aovs));
    }
    for (const fs::path& pattern : plan.videos) videos.push_back(fill_pattern(pattern, {name.scene, name.variant}));
    if (plan.has_stats_for_each_frame()) stats = fill_pattern(*plan.stats, name);
    if (plan.checkpoint.file) checkpoint = fill_pattern(*plan.checkpoint.file, name);
    if (!has_picture()) return;
    const fs::path& first = images.empty() ? videos.front() : images.front();
    const std::string frame = images.empty() ? fmt::format(".{}", name.number.value_or(0)) : "";
    noisy_mark = first.parent_path() / fmt::format(".{}{}.noisy", first.filename().string(), frame);
}

std::vector<fs::path> FrameFiles::own() const {
    std::vector<fs::path> files = images;
    files.insert(files.end(), aovs.begin(), aovs.end());
    for (const auto& file : {stats, checkpoint}) {
        if (file) files.push_back(*file);
    }
    return files;
}

bool FrameFiles::are_finished() const {
    std::error_code error;
    if (!has_picture() || fs::exists(noisy_mark, error)) return false;
    if (!std::ranges::all_of(images, is_sound_image) || !std::ranges::all_of(aovs, is_sound_image)) return false;
    if (stats && !is_sound_json(*stats)) return false;
    return !checkpoint || !fs::is_regular_file(*checkpoint, error) || !error_of([&] { read_checkpoint(*checkpoint); });
}

} // namespace angara::engine
