// The pages of docs/reference that follow from the tables of fields, nodes and AOVs.
#pragma once

#include <string>
#include <vector>

#include "import/scene_file/fields.h"

namespace angara::engine {

/// A field that scene files have, with its default as they spell it.
struct Row {
    FieldInfo field;
    scene_file::Written usual;
};

template <typename Table>
std::vector<Row> rows_of(const Table& table) {
    std::vector<Row> rows;
    for (const auto& field : table) {
        if (field.in_scene_files) rows.push_back({field, scene_file::describe_field(field, field.default_value())});
    }
    return rows;
}

std::string scene_keys_page();
std::string nodes_page();
std::string aovs_page();

} // namespace angara::engine
