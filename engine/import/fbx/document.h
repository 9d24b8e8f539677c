// An FBX file's objects, their properties, and the connections between them.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "base/math.h"
#include "import/fbx/records.h"

namespace angara::engine::fbx {

class Properties {
public:
    Properties() = default;
    /// Those in the record's `Properties70`. The defaults must outlive them.
    Properties(const Record& owner, const Properties* defaults);

    bool has(std::string_view name) const { return find(name) != nullptr; }
    double real(std::string_view name, double fallback) const;
    std::int64_t integer(std::string_view name, std::int64_t fallback) const;
    /// A single number counts for all three.
    dvec3 vector(std::string_view name, const dvec3& fallback) const;
    std::string_view text(std::string_view name) const;

private:
    const Record* find(std::string_view name) const;

    std::map<std::string_view, const Record*> own_;
    const Properties* defaults_ = nullptr;
};

struct Object {
    struct Link {
        const Object* object = nullptr;
        /// The owner's property that it feeds; empty for the owner as a whole.
        std::string_view property;
    };

    const Record& record;
    /// In UTF-8.
    std::string name;
    Properties properties;
    /// What is connected to it, and what it is connected to, in the file's order.
    std::vector<Link> inputs, owners;

    /// Such as "Geometry" and "Mesh".
    std::string_view kind() const { return record.name; }
    std::string_view subtype() const { return record.text(2); }

    /// The inputs of that kind, and of that subtype if one is given, which belong to it as a whole.
    std::vector<const Object*> parts(std::string_view part_kind, std::string_view part_subtype = {}) const;
    /// The first of that kind that feeds the property, or null.
    const Object* input(std::string_view input_kind, std::string_view property) const;
};

class Document {
public:
    /// Throws an input error for what `read_records` refuses, and for a file without objects and connections.
    explicit Document(std::string bytes);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;
    ~Document() = default;

    const RecordFile& file() const { return file_; }
    const std::deque<Object>& objects() const { return objects_; }
    /// Its inputs are the nodes at the top.
    const Object& root() const { return root_; }
    const Properties& settings() const { return settings_; }
    /// Blender's exporter gives some properties meanings of its own.
    bool is_from_blender() const { return blender_version_ > 0; }
    /// Such as 2.79 or 4.2.
    double blender_version() const { return blender_version_; }

    interchange::Budget& budget() const { return budget_; }
    std::vector<double> reals(const Record& array) const { return read_array<double>(array, budget_); }
    std::vector<std::int32_t> integers(const Record& array) const { return read_array<std::int32_t>(array, budget_); }

private:
    void read_templates();
    void read_objects();

    std::string bytes_;
    mutable interchange::Budget budget_;
    RecordFile file_;
    Properties settings_;
    double blender_version_ = 0;
    /// By the kind of object, and for a node's attributes by the subtype too.
    std::map<std::pair<std::string_view, std::string_view>, Properties> templates_;
    Object root_;
    std::deque<Object> objects_;
};

} // namespace angara::engine::fbx
