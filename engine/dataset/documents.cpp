#include "dataset/documents.h"

#include <atomic>
#include <cmath>

#include <glm/trigonometric.hpp>
#include <tbb/parallel_for.h>

#include "angara/version.h"
#include "dataset/document.h"
#include "dataset/outlines.h"
#include "dataset/view_images.h"

namespace angara::engine {
namespace {

JsonValue intrinsics_of(const Intrinsics& lens) {
    return {{"w", lens.width},
            {"h", lens.height},
            {"fl_x", lens.fx},
            {"fl_y", lens.fy},
            {"cx", lens.cx},
            {"cy", lens.cy},
            {"camera_angle_x", 2 * std::atan(0.5 * lens.width / lens.fx)},
            {"camera_angle_y", 2 * std::atan(0.5 * lens.height / lens.fy)}};
}

/// OpenCV puts the first pixel's centre at (0, 0).
JsonValue opencv_matrices(const Pinhole& pinhole) {
    const Intrinsics& lens = pinhole.intrinsics;
    return {{"K", {{lens.fx, 0.0, lens.cx - 0.5}, {0.0, lens.fy, lens.cy - 0.5}, {0.0, 0.0, 1.0}}},
            {"world_to_camera", rows_of(world_to_opencv(pinhole))}};
}

/// Null where it does not vary.
JsonValue light_of(const LightVariation& variation, const Lighting& lighting) {
    JsonValue light;
    if (lighting.map) light["env"] = variation.maps[*lighting.map].filename().string();
    if (changes_sky(variation)) {
        light["env_rotate"] = glm::degrees(lighting.sky_rotation);
        light["env_factor"] = list_of(lighting.sky_factor);
    }
    for (const dvec3& factor : lighting.lamp_factors) light["lamp_factors"].push_back(list_of(factor));
    return light;
}

/// Enough of a view's labels for its layout. It reads the record only where that holds the layout.
ViewLabels labels_for_layout(const Dataset& dataset, const ListedViews& listed, std::size_t view) {
    return dataset.shared_instances() != nullptr ? ViewLabels{} : listed.labels_of(view);
}

Intrinsics lens_of(const Dataset& dataset, const ListedViews& listed, std::size_t view) {
    return dataset.layout(view, labels_for_layout(dataset, listed, view)).camera.intrinsics;
}

/// The one that all views have, if they do. Of arrangements, only those that are listed are known.
std::optional<Intrinsics> shared_lens(const Dataset& dataset, const ListedViews& listed) {
    const bool knows_all = dataset.shared_instances() != nullptr;
    const auto lens_at = [&](std::size_t index) {
        return lens_of(dataset, listed, knows_all ? index : listed.views[index]);
    };
    const std::size_t count = knows_all ? dataset.size() : listed.views.size();
    if (count == 0) return {};
    const Intrinsics first = lens_at(0);
    std::atomic<bool> differs = false;
    tbb::parallel_for(std::size_t{1}, count, [&](std::size_t index) {
        if (!differs && lens_at(index) != first) differs = true;
    });
    return differs ? std::nullopt : std::optional{first};
}

/// As annotations and the lists of instances all have it.
JsonValue identity_of(std::span<const InstanceLabel> instances, std::size_t number) {
    const InstanceLabel& instance = instances[number - 1];
    return {{"instance_id", number}, {"name", instance.name}, {"category_id", instance.category_id}};
}

JsonValue frame_of(const Dataset& dataset, std::size_t view, const ViewLayout& layout, bool with_lens) {
    JsonValue frame{{"view", view}};
    for (const ImageKind& kind : image_kinds(dataset)) frame[kind.key] = kind.path(view);
    if (with_lens) frame.update(intrinsics_of(layout.camera.intrinsics));
    frame["transform_matrix"] = rows_of(layout.camera.to_world);
    frame["opencv"] = opencv_matrices(layout.camera);
    const JsonValue light = light_of(dataset.options().variation, dataset.lighting(view));
    if (!light.is_null()) frame["light"] = light;
    if (dataset.shared_instances() == nullptr) {
        JsonValue& instances = frame["instances"] = JsonValue::array();
        for (std::size_t number = 1; number <= layout.instances.size(); ++number)
            instances.push_back(identity_of(layout.instances, number));
    }
    return frame;
}

JsonValue segmentation_of(const Region& region, const Intrinsics& lens, bool as_polygons) {
    if (!as_polygons) return {{"size", {lens.height, lens.width}}, {"counts", region.runs}};
    JsonValue polygons = JsonValue::array();
    for (const Outline& outline : find_outlines(decoded(region, lens.height))) {
        JsonValue& numbers = polygons.emplace_back();
        for (const glm::ivec2& corner : outline) {
            numbers.push_back(corner.x);
            numbers.push_back(corner.y);
        }
    }
    return polygons;
}

/// The corner N is at the high end of X, Y and Z where N has the bit 1, 2 and 4.
JsonValue box_3d_of(const LabeledModel& model, const dmat4& to_camera, double scale, const Intrinsics& lens) {
    const auto in_camera = [&](const dvec3& point) { return dvec3{to_camera * glm::dvec4{scale * point, 1}}; };
    JsonValue corners, pixels;
    for (int corner = 0; corner < 8; ++corner) {
        const dvec3 at = in_camera(glm::mix(model.low, model.high, glm::bvec3{corner & 1, corner & 2, corner & 4}));
        corners.push_back(list_of(at));
        pixels.push_back(at.z > 0 ? JsonValue{lens.fx * at.x / at.z + lens.cx, lens.fy * at.y / at.z + lens.cy}
                                  : JsonValue{});
    }
    return {{"center", list_of(in_camera(0.5 * (model.low + model.high)))},
            {"size", list_of(scale * (model.high - model.low))},
            {"corners", corners},
            {"pixels", pixels}};
}

void add_pose(JsonValue& annotation, const Dataset& dataset, const ViewLayout& layout, std::size_t number) {
    const InstanceLabel& instance = layout.instance(number);
    const LabeledModel& model = dataset.models()[instance.model];
    const dmat4 to_camera = layout.model_to_camera(number);
    annotation["model_id"] = model.id;
    annotation["model_to_camera"] = rows_of(to_camera);
    annotation["scale"] = instance.scale;
    annotation["box_3d"] = box_3d_of(model, to_camera, instance.scale, layout.camera.intrinsics);
}

/// Their `id` is still to be set.
std::vector<JsonValue> annotations_of(const Dataset& dataset, std::size_t view, const ViewLabels& labels) {
    const ViewLayout layout = dataset.layout(view, labels);
    const Intrinsics& lens = layout.camera.intrinsics;
    const bool as_polygons = dataset.options().polygons;
    std::vector<JsonValue> annotations;
    for (const Region& region : labels.regions) {
        JsonValue& annotation = annotations.emplace_back(identity_of(layout.instances, region.instance));
        annotation["id"] = 0;
        annotation["image_id"] = view;
        annotation["iscrowd"] = 0;
        annotation["bbox"] = list_of(region.box);
        annotation["area"] = region.area;
        annotation["segmentation"] = segmentation_of(region, lens, as_polygons);
        if (const WholeRegion* whole = labels.whole_of(region.instance); whole && dataset.has(DatasetProduct::amodal)) {
            annotation["amodal_bbox"] = list_of(whole->in_frame.box);
            annotation["amodal_area"] = whole->in_frame.area;
            annotation["amodal_segmentation"] = segmentation_of(whole->in_frame, lens, as_polygons);
            annotation["visible_share"] = 1.0 * region.area / whole->area;
            annotation["truncated_share"] = 1.0 * (whole->area - whole->in_frame.area) / whole->area;
        }
        if (dataset.has(DatasetProduct::poses)) add_pose(annotation, dataset, layout, region.instance);
    }
    return annotations;
}

void add_models(Document& document, const Dataset& dataset) {
    document.begin_list("models");
    for (const LabeledModel& model : dataset.models()) {
        document.add_item({{"id", model.id},
                           {"name", model.name},
                           {"category_id", model.category_id},
                           {"class", dataset.categories().names()[model.category_id - 1]},
                           {"file_scale", model.file_scale},
                           {"min", list_of(model.low)},
                           {"size", list_of(model.high - model.low)}});
    }
}

} // namespace

std::string generator_name() { return fmt::format("angara {}", version()); }

void write_transforms(const std::filesystem::path& path, const Dataset& dataset, const ListedViews& listed) {
    Document::write(path, [&](Document& document) {
        document.add({{"generator", generator_name()},
                      {"seed", dataset.settings().seed},
                      {"views", dataset.size()},
                      {"complete", listed.views.size() == dataset.size()},
                      {"up_axis", "+Y"},
                      {"up", {0, 1, 0}},
                      {"camera_model", "OPENCV"}});
        // Where nerfstudio finds intrinsics at the top, it does not look for a frame's own.
        const std::optional<Intrinsics> lens = shared_lens(dataset, listed);
        if (lens) document.add(intrinsics_of(*lens));
        document.add({{"k1", 0.0}, {"k2", 0.0}, {"p1", 0.0}, {"p2", 0.0}});
        if (dataset.has(DatasetProduct::depth_mm)) document.add({{"depth_unit_scale_factor", 0.001}});
        if (dataset.has(DatasetProduct::normals))
            document.add({{"normal_space", dataset.options().normals_in_camera_space ? "camera" : "world"}});
        if (const std::optional<Normalization> change = dataset.normalization())
            document.add({{"normalization", {{"scale", change->scale}, {"offset", list_of(change->offset)}}}});

        document.begin_list("frames");
        make_in_order(
            listed.views,
            [&](std::size_t view) {
                return frame_of(dataset, view, dataset.layout(view, labels_for_layout(dataset, listed, view)), !lens);
            },
            [&](const JsonValue& frame) { document.add_item(frame); });
    });
}

std::string instances_json(const InstanceTable& table) {
    return Document::text([&](Document& document) {
        document.begin_list("instances");
        for (std::size_t index = 0; index < table.labels().size(); ++index) {
            JsonValue item = identity_of(table.labels(), index + 1);
            item["class"] = table.categories().names()[table.labels()[index].category_id - 1];
            item["path"] = table.instances()[index].path;
            document.add_item(item);
        }
    });
}

void write_model_list(const std::filesystem::path& path, const Dataset& dataset, const ListedViews& listed) {
    Document::write(path, [&](Document& document) {
        document.add({{"description", generator_name()}, {"complete", listed.views.size() == dataset.size()}});
        add_models(document, dataset);
    });
}

void write_coco(const std::filesystem::path& path, const Dataset& dataset, const ListedViews& listed) {
    Document::write(path, [&](Document& document) {
        document.add(
            {{"info", {{"description", generator_name()}, {"complete", listed.views.size() == dataset.size()}}},
             {"licenses", JsonValue::array()}});
        std::size_t id = 0;
        document.begin_list("categories");
        for (const std::string& name : dataset.categories().names())
            document.add_item({{"id", ++id}, {"name", name}, {"supercategory", "object"}});
        if (dataset.has(DatasetProduct::poses)) add_models(document, dataset);

        const ImageKind color = image_kinds(dataset).front();
        const auto image_of = [&](std::size_t view) -> JsonValue {
            const Intrinsics lens = lens_of(dataset, listed, view);
            return {{"id", view}, {"file_name", color.path(view)}, {"width", lens.width}, {"height", lens.height}};
        };
        document.begin_list("images");
        make_in_order(listed.views, image_of, [&](const JsonValue& image) { document.add_item(image); });

        id = 0;
        document.begin_list("annotations");
        make_in_order(
            listed.views, [&](std::size_t view) { return annotations_of(dataset, view, listed.labels_of(view)); },
            [&](std::vector<JsonValue> annotations) {
                for (JsonValue& annotation : annotations) {
                    annotation["id"] = ++id;
                    document.add_item(annotation);
                }
            });
    });
}

} // namespace angara::engine
