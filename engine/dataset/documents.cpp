#include "dataset/documents.h"

#include <algorithm>
#include <cmath>

#include <glm/trigonometric.hpp>
#include <nlohmann/json.hpp>

#include "angara/version.h"
#include "dataset/view_images.h"

namespace angara::engine {
namespace {

/// Version 1 has neither this number nor a picture revision.
constexpr int record_version = 2;

using Value = nlohmann::ordered_json;

/// In ASCII, which a reader gets right in any locale. A model's names need not be UTF-8.
std::string text_of(const Value& value) { return value.dump(-1, ' ', true, Value::error_handler_t::replace); }

/// Writes an object with a line for each member and for each item of a long list. Only the text is kept, which is far
/// smaller than the values.
class Document {
public:
    void add(const Value& members) {
        for (const auto& member : members.items()) {
            begin(member.key());
            text_ += text_of(member.value());
        }
    }

    void begin_list(std::string_view key) {
        begin(key);
        text_ += '[';
        is_in_list_ = true;
    }

    void add_item(const Value& item) { text_ += (text_.back() == '[' ? "\n    " : ",\n    ") + text_of(item); }

    std::string finish() {
        end_list();
        text_ += "\n}\n";
        return std::move(text_);
    }

private:
    void begin(std::string_view key) {
        end_list();
        text_ += fmt::format("{}\n  \"{}\": ", text_.empty() ? "{" : ",", key);
    }

    void end_list() {
        if (std::exchange(is_in_list_, false)) text_ += "\n  ]";
    }

    std::string text_;
    bool is_in_list_ = false;
};

Value list_of(const dvec3& v) { return {v.x, v.y, v.z}; }
Value list_of(const Window& box) { return {box.x, box.y, box.width, box.height}; }

Value rows_of(const dmat4& matrix) {
    Value rows;
    for (int row = 0; row < 4; ++row) rows.push_back({matrix[0][row], matrix[1][row], matrix[2][row], matrix[3][row]});
    return rows;
}

Value intrinsics_of(const Intrinsics& lens) {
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
Value opencv_matrices(const Pinhole& pinhole) {
    const Intrinsics& lens = pinhole.intrinsics;
    return {{"K", {{lens.fx, 0.0, lens.cx - 0.5}, {0.0, lens.fy, lens.cy - 0.5}, {0.0, 0.0, 1.0}}},
            {"world_to_camera", rows_of(world_to_opencv(pinhole))}};
}

/// Null where it does not vary.
Value light_of(const LightVariation& variation, const Lighting& lighting) {
    Value light;
    if (lighting.map) light["env"] = variation.maps[*lighting.map].filename().string();
    if (changes_sky(variation)) {
        light["env_rotate"] = glm::degrees(lighting.sky_rotation);
        light["env_factor"] = list_of(lighting.sky_factor);
    }
    for (const dvec3& factor : lighting.lamp_factors) light["lamp_factors"].push_back(list_of(factor));
    return light;
}

bool has_one_lens(const Dataset& dataset) {
    const Intrinsics first = dataset.camera(0).intrinsics;
    for (std::size_t view = 1; view < dataset.size(); ++view) {
        if (dataset.camera(view).intrinsics != first) return false;
    }
    return true;
}

std::string generator() { return fmt::format("angara {}", version()); }

/// As annotations and the list of instances both have it. COCO's numbers start at 1.
Value identity_of(const InstanceTable& table, std::size_t number) {
    const Instance& instance = table.instances().at(number - 1);
    return {{"instance_id", number}, {"name", instance.name}, {"category_id", instance.category + 1}};
}

} // namespace

std::string record_json(const ViewRecord& record) {
    Document document;
    document.add({{"version", record_version},
                  {"picture_revision", record.picture_revision},
                  {"fingerprint", record.fingerprint},
                  {"reading", record.reading},
                  {"file_sizes", record.file_sizes},
                  {"checksum", record.checksum}});
    document.begin_list("regions");
    for (const Region& region : record.regions)
        document.add_item({region.instance, list_of(region.box), region.area, region.runs});
    return document.finish();
}

std::optional<ViewRecord> parse_record(std::string_view text) {
    try {
        const Value json = Value::parse(text);
        ViewRecord record{json.at("fingerprint"), json.at("file_sizes")};
        if (json.value("version", 1) > 1) record.picture_revision = json.at("picture_revision");
        record.reading = json.value("reading", "");
        record.checksum = json.value("checksum", "");
        for (const Value& region : json.at("regions")) {
            const Value& box = region.at(1);
            record.regions.push_back(
                {region.at(0), {box.at(0), box.at(1), box.at(2), box.at(3)}, region.at(2), region.at(3)});
        }
        return record;
    } catch (const Value::exception&) {
        return {};
    }
}

std::string transforms_json(const Dataset& dataset, std::span<const std::size_t> views) {
    Document document;
    document.add({{"generator", generator()},
                  {"seed", dataset.shot().settings.seed},
                  {"views", dataset.size()},
                  {"complete", views.size() == dataset.size()},
                  {"up_axis", "+Y"},
                  {"up", {0, 1, 0}},
                  {"camera_model", "OPENCV"}});
    // Where nerfstudio finds intrinsics at the top, it does not look for a frame's own.
    const bool shares_lens = has_one_lens(dataset);
    if (shares_lens) document.add(intrinsics_of(dataset.camera(0).intrinsics));
    document.add({{"k1", 0.0}, {"k2", 0.0}, {"p1", 0.0}, {"p2", 0.0}});
    if (dataset.has(DatasetProduct::depth_mm)) document.add({{"depth_unit_scale_factor", 0.001}});
    if (dataset.has(DatasetProduct::normals))
        document.add({{"normal_space", dataset.options().normals_in_camera_space ? "camera" : "world"}});

    const std::vector<ImageKind> kinds = image_kinds(dataset);
    document.begin_list("frames");
    for (const std::size_t view : views) {
        const Pinhole pinhole = dataset.camera(view);
        Value frame{{"view", view}};
        for (const ImageKind& kind : kinds) frame[kind.key] = kind.path(view);
        if (!shares_lens) frame.update(intrinsics_of(pinhole.intrinsics));
        frame["transform_matrix"] = rows_of(pinhole.to_world);
        frame["opencv"] = opencv_matrices(pinhole);
        const Value light = light_of(dataset.options().variation, dataset.lighting(view));
        if (!light.is_null()) frame["light"] = light;
        document.add_item(frame);
    }
    return document.finish();
}

std::string instances_json(const InstanceTable& table) {
    Document document;
    document.begin_list("instances");
    std::size_t number = 0;
    for (const Instance& instance : table.instances()) {
        Value item = identity_of(table, ++number);
        item["class"] = table.categories()[instance.category];
        item["path"] = instance.path;
        document.add_item(item);
    }
    return document.finish();
}

std::string coco_json(const Dataset& dataset, std::span<const std::size_t> views,
                      const std::function<std::vector<Region>(std::size_t view)>& regions_of) {
    Document document;
    document.add({{"info", {{"description", generator()}, {"complete", views.size() == dataset.size()}}},
                  {"licenses", Value::array()}});
    std::size_t id = 0;
    document.begin_list("categories");
    for (const std::string& name : dataset.instances().categories())
        document.add_item({{"id", ++id}, {"name", name}, {"supercategory", "object"}});

    const ImageKind color = image_kinds(dataset).front();
    document.begin_list("images");
    for (const std::size_t view : views) {
        const Intrinsics lens = dataset.camera(view).intrinsics;
        document.add_item(
            {{"id", view}, {"file_name", color.path(view)}, {"width", lens.width}, {"height", lens.height}});
    }

    id = 0;
    document.begin_list("annotations");
    for (const std::size_t view : views) {
        const Intrinsics lens = dataset.camera(view).intrinsics;
        for (const Region& region : regions_of(view)) {
            Value annotation = identity_of(dataset.instances(), region.instance);
            annotation["id"] = ++id;
            annotation["image_id"] = view;
            annotation["iscrowd"] = 0;
            annotation["bbox"] = list_of(region.box);
            annotation["area"] = region.area;
            annotation["segmentation"] = {{"size", {lens.height, lens.width}}, {"counts", region.runs}};
            document.add_item(annotation);
        }
    }
    return document.finish();
}

} // namespace angara::engine
