#include "dataset/record.h"

#include <stdexcept>

#include <fmt/core.h>

#include "dataset/document.h"

namespace angara::engine {
namespace {

/// Version 1 has neither this number nor a picture revision. Version 3 adds whole masks and a layout, and is written
/// only where there are any.
int version_for(const ViewLabels& labels) { return labels.wholes.empty() && !labels.camera ? 2 : 3; }

JsonValue stored(const Region& region) { return {region.instance, list_of(region.box), region.area, region.runs}; }

/// The library would also cast a fraction, however large.
const JsonValue& integer(const JsonValue& value) {
    if (!value.is_number_integer()) throw std::invalid_argument{"not an integer"};
    return value;
}

Window window_from(const JsonValue& box) {
    return {integer(box.at(0)), integer(box.at(1)), integer(box.at(2)), integer(box.at(3))};
}

Region region_from(const JsonValue& item) {
    return {integer(item.at(0)), window_from(item.at(1)), integer(item.at(2)), item.at(3)};
}

dmat4 matrix_from(const JsonValue& rows) {
    dmat4 matrix{1};
    for (int cell = 0; cell < 16; ++cell) matrix[cell % 4][cell / 4] = rows.at(cell / 4).at(cell % 4);
    return matrix;
}

void add_version_3(Document& document, const ViewLabels& labels) {
    document.begin_list("wholes");
    for (const WholeRegion& whole : labels.wholes)
        document.add_item({stored(whole.in_frame), list_of(whole.box), whole.area});
    if (!labels.camera) return;
    const auto& [width, height, fx, fy, cx, cy] = labels.camera->intrinsics;
    document.add({{"lens", {width, height, fx, fy, cx, cy}}, {"camera", rows_of(labels.camera->to_world)}});
    document.begin_list("instances");
    for (const auto& [name, category_id, model, to_world, scale] : labels.instances)
        document.add_item({name, category_id, model, rows_of(to_world), scale});
}

void read_version_3(const JsonValue& json, ViewLabels& labels) {
    for (const JsonValue& item : json.at("wholes"))
        labels.wholes.push_back({region_from(item.at(0)), window_from(item.at(1)), integer(item.at(2))});
    if (!json.contains("lens")) return;
    const JsonValue& lens = json.at("lens");
    labels.camera = {{integer(lens.at(0)), integer(lens.at(1)), lens.at(2), lens.at(3), lens.at(4), lens.at(5)},
                     matrix_from(json.at("camera"))};
    for (const JsonValue& item : json.at("instances"))
        labels.instances.push_back(
            {item.at(0), integer(item.at(1)), integer(item.at(2)), matrix_from(item.at(3)), item.at(4)});
}

} // namespace

std::string record_json(const ViewRecord& record) {
    return Document::text([&](Document& document) {
        document.add({{"version", version_for(record.labels)},
                      {"picture_revision", record.picture_revision},
                      {"fingerprint", record.fingerprint},
                      {"reading", record.reading},
                      {"file_sizes", record.file_sizes},
                      {"checksum", record.checksum}});
        document.begin_list("regions");
        for (const Region& region : record.labels.regions) document.add_item(stored(region));
        if (version_for(record.labels) > 2) add_version_3(document, record.labels);
    });
}

std::optional<ViewRecord> parse_record(std::string_view text) {
    try {
        const JsonValue json = JsonValue::parse(text);
        ViewRecord record{json.at("fingerprint")};
        for (const JsonValue& size : json.at("file_sizes")) record.file_sizes.push_back(integer(size));
        const int version = json.contains("version") ? integer(json.at("version")).get<int>() : 1;
        if (version > 1) record.picture_revision = integer(json.at("picture_revision"));
        record.reading = json.value("reading", "");
        record.checksum = json.value("checksum", "");
        for (const JsonValue& item : json.at("regions")) record.labels.regions.push_back(region_from(item));
        if (version > 2 && json.contains("wholes")) read_version_3(json, record.labels);
        return record;
    } catch (const JsonValue::exception&) {
        return {};
    } catch (const std::invalid_argument&) {
        return {};
    }
}

std::string checked_text(const ViewLabels& labels) {
    std::string text;
    for (const auto& [instance, box, area, runs] : labels.regions)
        text += fmt::format("{} {} {} {} {} {} {}\n", instance, box.x, box.y, box.width, box.height, area, runs);
    if (version_for(labels) > 2) text += Document::text([&](Document& document) { add_version_3(document, labels); });
    return text;
}

} // namespace angara::engine
