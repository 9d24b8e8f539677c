#include "dataset/bop.h"

#include <cerrno>
#include <fstream>

#include <tbb/parallel_for.h>

#include "base/error.h"
#include "base/file.h"
#include "base/file_probe.h"
#include "dataset/document.h"
#include "dataset/documents.h"
#include "dataset/model_file.h"
#include "image/png.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

/// As in BOP's own synthetic sets.
constexpr std::size_t views_per_scene = 1000;
constexpr std::array scene_lists{"scene_camera.json", "scene_gt.json", "scene_gt_info.json"};

fs::path root_of(const Dataset& dataset) { return dataset.options().folder / "bop"; }
fs::path split_of(const Dataset& dataset) { return root_of(dataset) / "train_pbr"; }
fs::path scene_of(const Dataset& dataset, std::size_t view) {
    return split_of(dataset) / fmt::format("{:06}", view / views_per_scene);
}
fs::path camera_path(const Dataset& dataset) { return root_of(dataset) / "camera.json"; }
fs::path info_path(const Dataset& dataset) { return root_of(dataset) / "dataset_info.json"; }
fs::path models_info_path(const Dataset& dataset) { return root_of(dataset) / "models/models_info.json"; }
fs::path model_path(const Dataset& dataset, const LabeledModel& model) {
    return root_of(dataset) / fmt::format("models/obj_{:06}.ply", model.id);
}

/// Black without a region.
std::string mask_png(const Region* region, const glm::ivec2& size) {
    Bitmap bitmap{"", size.x, size.y, 1, SampleType::uint8, std::vector<std::byte>(std::size_t{1} * size.x * size.y)};
    if (region != nullptr) {
        decoded(*region, size.y).for_each_pixel([&](int x, int y) {
            bitmap.samples[std::size_t{1} * y * size.x + x] = std::byte{255};
        });
    }
    return encode_png(bitmap);
}

JsonValue rotation_of(const dmat4& transform) {
    JsonValue cells;
    for (int cell = 0; cell < 9; ++cell) cells.push_back(transform[cell % 3][cell / 3]);
    return cells;
}

JsonValue translation_of(const dmat4& transform) { return list_of(millimetres_per_metre * dvec3{transform[3]}); }

JsonValue camera_of(const Pinhole& camera) {
    const Intrinsics& lens = camera.intrinsics;
    const dmat4 to_camera = world_to_opencv(camera);
    return {{"cam_K", {lens.fx, 0.0, lens.cx - 0.5, 0.0, lens.fy, lens.cy - 0.5, 0.0, 0.0, 1.0}},
            {"cam_R_w2c", rotation_of(to_camera)},
            {"cam_t_w2c", translation_of(to_camera)},
            {"depth_scale", 1.0}};
}

JsonValue visibility_of(const WholeRegion& whole, const Region* visible) {
    const Window none{-1, -1, -1, -1};
    const std::int64_t seen = visible != nullptr ? visible->area : 0;
    return {{"bbox_obj", list_of(visible != nullptr ? whole.box : none)},
            {"bbox_visib", list_of(visible != nullptr ? visible->box : none)},
            {"px_count_all", whole.area},
            {"px_count_valid", whole.in_frame.area},
            {"px_count_visib", seen},
            {"visib_fract", 1.0 * seen / whole.area}};
}

/// A view's member in each of `scene_lists`.
using ViewEntries = std::array<JsonValue, scene_lists.size()>;

ViewEntries entries_of(const Dataset& dataset, std::size_t view, const ViewLabels& labels) {
    const ViewLayout layout = dataset.layout(view, labels);
    JsonValue poses = JsonValue::array(), visibilities = JsonValue::array();
    for (const WholeRegion& whole : labels.wholes) {
        const std::size_t number = whole.in_frame.instance;
        const dmat4 to_camera = layout.model_to_camera(number);
        poses.push_back({{"cam_R_m2c", rotation_of(to_camera)},
                         {"cam_t_m2c", translation_of(to_camera)},
                         {"obj_id", dataset.models()[layout.instance(number).model].id}});
        visibilities.push_back(visibility_of(whole, labels.region_of(number)));
    }
    const std::string key = std::to_string(view % views_per_scene);
    ViewEntries entries;
    entries[0][key] = camera_of(layout.camera);
    entries[1][key] = std::move(poses);
    entries[2][key] = std::move(visibilities);
    return entries;
}

void write_scene_lists(const Dataset& dataset, const ListedViews& scene) {
    const fs::path folder = scene_of(dataset, scene.views.front());
    const auto make = [&](std::size_t view) { return entries_of(dataset, view, scene.labels_of(view)); };
    Document::write(folder / scene_lists[0], [&](Document& cameras) {
        Document::write(folder / scene_lists[1], [&](Document& poses) {
            Document::write(folder / scene_lists[2], [&](Document& visibilities) {
                make_in_order(scene.views, make, [&](const ViewEntries& entries) {
                    cameras.add(entries[0]);
                    poses.add(entries[1]);
                    visibilities.add(entries[2]);
                });
            });
        });
    });
}

void write_camera(const Dataset& dataset, const Intrinsics& lens) {
    Document::write(camera_path(dataset), [&](Document& document) {
        document.add({{"cx", lens.cx - 0.5},
                      {"cy", lens.cy - 0.5},
                      {"depth_scale", 1.0},
                      {"fx", lens.fx},
                      {"fy", lens.fy},
                      {"height", lens.height},
                      {"width", lens.width}});
    });
}

void write_models(const Dataset& dataset) {
    const std::vector<LabeledModel>& models = dataset.models();
    make_folder(models_info_path(dataset).parent_path());
    std::vector<double> diameters(models.size());
    tbb::parallel_for(std::size_t{0}, models.size(), [&](std::size_t index) {
        // Else a thread that waits within one model would begin another, and hold both.
        tbb::this_task_arena::isolate([&] {
            const ModelFile file = make_model_file(dataset.surface(index).parts);
            write_file_atomically(model_path(dataset, models[index]), file.ply);
            diameters[index] = file.diameter;
        });
    });
    Document::write(models_info_path(dataset), [&](Document& document) {
        for (std::size_t index = 0; index < models.size(); ++index) {
            const LabeledModel& model = models[index];
            const dvec3 low = millimetres_per_metre * model.low, size = millimetres_per_metre * model.high - low;
            // BOP's readers take every value for a number, so there is no name.
            const JsonValue info{{"diameter", diameters[index]},
                                 {"min_x", low.x},
                                 {"min_y", low.y},
                                 {"min_z", low.z},
                                 {"size_x", size.x},
                                 {"size_y", size.y},
                                 {"size_z", size.z}};
            document.add({{std::to_string(model.id), info}});
        }
    });
}

void remove_scene_lists(const Dataset& dataset, const std::set<fs::path>& kept_scenes) {
    std::error_code error;
    for (const fs::directory_entry& scene : fs::directory_iterator{split_of(dataset), error}) {
        if (kept_scenes.contains(scene.path())) continue;
        for (const char* list : scene_lists) fs::remove(scene.path() / list, error);
    }
}

} // namespace

BopView::BopView(const Dataset& dataset, std::size_t view)
    : scene_(scene_of(dataset, view)), name_(fmt::format("{:06}", view % views_per_scene)),
      is_jpeg_(dataset.options().extension == ".jpg") {}

fs::path BopView::color() const { return scene_ / "rgb" / (name_ + (is_jpeg_ ? ".jpg" : ".png")); }

fs::path BopView::mask(std::size_t object, bool is_whole) const {
    return scene_ / (is_whole ? "mask" : "mask_visib") / fmt::format("{}_{:06}.png", name_, object);
}

std::vector<fs::path> BopView::files(std::size_t objects) const {
    std::vector<fs::path> all{color(), depth()};
    for (std::size_t object = 0; object < objects; ++object)
        all.insert(all.end(), {mask(object, true), mask(object, false)});
    return all;
}

void BopView::make_folders() const {
    for (const fs::path& file : files(1)) make_folder(file.parent_path());
}

void BopView::write_masks(const ViewLabels& labels, const glm::ivec2& size) const {
    tbb::parallel_for(std::size_t{0}, labels.wholes.size(), [&](std::size_t object) {
        const Region& whole = labels.wholes[object].in_frame;
        const Region* visible = labels.region_of(whole.instance);
        const std::string whole_png = mask_png(&whole, size);
        write_bop_file(mask(object, true), whole_png);
        const bool is_all_seen = visible != nullptr && visible->area == whole.area;
        write_bop_file(mask(object, false), is_all_seen ? whole_png : mask_png(visible, size));
    });
    for (const bool is_whole : {true, false}) {
        std::error_code error;
        for (std::size_t object = labels.wholes.size(); fs::remove(mask(object, is_whole), error);) ++object;
    }
}

void write_bop_file(const fs::path& path, std::string_view bytes) {
    // It may be a link to some other file.
    std::error_code ignored;
    fs::remove(path, ignored);
    std::ofstream file{path, std::ios::binary};
    if (file.write(bytes.data(), std::ssize(bytes))) file.close();
    if (!file) fail(ErrorKind::output, "cannot write {}: {}", path.string(), std::generic_category().message(errno));
}

std::vector<fs::path> bop_list_files(const Dataset& dataset) {
    std::vector<fs::path> files{camera_path(dataset), info_path(dataset), models_info_path(dataset)};
    for (const LabeledModel& model : dataset.models()) files.push_back(model_path(dataset, model));
    for (std::size_t view = 0; view < dataset.size(); view += views_per_scene) {
        for (const char* list : scene_lists) files.push_back(scene_of(dataset, view) / list);
    }
    return files;
}

void remove_bop_lists(const Dataset& dataset) { remove_scene_lists(dataset, {}); }

void write_bop_lists(const Dataset& dataset, const ListedViews& listed) {
    for (std::span<const std::size_t> rest = listed.views; !rest.empty();) {
        const std::size_t end = (rest.front() / views_per_scene + 1) * views_per_scene;
        const std::size_t count = std::ranges::lower_bound(rest, end) - rest.begin();
        write_scene_lists(dataset, {rest.first(count), listed.labels_of});
        rest = rest.subspan(count);
    }
    // A larger set may have left further scenes.
    std::set<fs::path> scenes;
    for (std::size_t view = 0; view < dataset.size(); view += views_per_scene) scenes.insert(scene_of(dataset, view));
    remove_scene_lists(dataset, scenes);
    if (listed.views.empty()) return;
    const std::size_t first = listed.views.front();
    write_camera(dataset, dataset.layout(first, listed.labels_of(first)).camera.intrinsics);
    write_models(dataset);
    write_model_list(info_path(dataset), dataset, listed);
}

} // namespace angara::engine
