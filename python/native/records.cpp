#include "records.h"

#include <cmath>
#include <deque>

#include <fmt/ranges.h>

namespace angara::python {
namespace {

/// In the order in which they were added.
std::deque<Record> records;
std::map<std::type_index, const Record*> records_by_type;

/// Such as "above 0 and below 180".
std::string limits(const FieldRange& range) {
    std::vector<std::string> parts;
    if (range.has_low()) parts.push_back(fmt::format("{} {}", range.excludes_low ? "above" : "at least", range.low));
    if (range.has_high()) parts.push_back(fmt::format("{} {}", range.excludes_high ? "below" : "at most", range.high));
    return fmt::format("{}", fmt::join(parts, " and "));
}

double read_field_number(const FieldInfo& field, const Value& value) {
    const double number =
        field.type.is_whole() ? static_cast<double>(value.integer(INT64_MIN, INT64_MAX)) : value.number();
    if (field.range.contains(number)) return number;
    const std::string allowed = std::isfinite(number) ? limits(field.range) : "finite";
    value.refuse(fmt::format("is {}; it must be {}", number, allowed));
}

std::vector<double> read_field_numbers(const FieldInfo& field, const Value& value) {
    const FieldKind kind = field.type.kind;
    const std::size_t count = kind == FieldKind::window ? 4 : kind == FieldKind::triple ? 3 : 2;
    // As in a scene file, one number may stand for a whole size or colour.
    if (value.is_number() && field.range.has_low() && kind != FieldKind::window) {
        std::vector<double> repeated(count, read_field_number(field, value));
        return repeated;
    }
    const std::string expected = kind == FieldKind::size     ? "(width, height)"
                                 : kind == FieldKind::window ? "(x, y, width, height)"
                                                             : fmt::format("{} numbers", count);
    std::vector<double> numbers;
    for (const Value& item : value.items(expected, count)) numbers.push_back(read_field_number(field, item));
    return numbers;
}

std::string field_annotation(const FieldInfo& field) {
    switch (field.type.kind) {
    case FieldKind::flag: return "bool";
    case FieldKind::integer: return "int";
    case FieldKind::number: return "float";
    case FieldKind::choice: return choice_annotation(field.choices);
    case FieldKind::name: return "str";
    case FieldKind::names: return "Sequence[str]";
    case FieldKind::size: return "tuple[int, int]";
    case FieldKind::window: return "tuple[int, int, int, int]";
    case FieldKind::pair:
    case FieldKind::triple: break;
    }
    return field.range.has_low() ? "Vector | float" : "Vector";
}

} // namespace

Record& new_record(std::type_index type) {
    records_by_type[type] = &records.emplace_back();
    return records.back();
}

const Record& record_of(std::type_index type) {
    const auto found = records_by_type.find(type);
    if (found == records_by_type.end())
        throw Error{ErrorKind::internal, fmt::format("the struct {} is not declared for Python", type.name())};
    return *found->second;
}

const Row& Record::row(const Value& entry) const {
    const auto found = std::ranges::find(rows, entry.key, &Row::name);
    if (found == rows.end()) throw WrongType{fmt::format("{} is not a field of {}", entry.name(), name)};
    return *found;
}

void Record::read(void* into, const Value& value) const {
    if (is_tuple) {
        const std::vector<Value> items =
            spreads && value.is_number() ? std::vector(rows.size(), value) : value.items(help, rows.size());
        for (std::size_t i = 0; i < rows.size(); ++i) rows[i].read(into, items[i]);
        return;
    }
    if (const std::string given = value.class_name(); !given.empty() && given != name) value.refuse_type(name);
    const std::vector<Value> entries = value.entries(name);
    for (const Value& entry : entries) row(entry).read(into, entry);
    for (const Row& each : rows) {
        if (each.is_required && std::ranges::count(entries, each.name, &Value::key) == 0)
            value.refuse("lacks its " + each.name);
    }
    if (complete) complete(into);
}

nb::object Record::write(const void* from) const {
    if (is_tuple) {
        nb::list items;
        for (const Row& each : rows) items.append(each.write(from));
        return nb::tuple(items);
    }
    nb::dict entries;
    entries[nb::none()] = text_object(name);
    for (const Row& each : rows) entries[each.name.c_str()] = each.write(from);
    return entries;
}

FieldValue read_field(const FieldInfo& field, const Value& value) {
    if (field.type.is_optional && value.object.is_none()) return {};
    switch (field.type.kind) {
    case FieldKind::flag: return value.flag();
    case FieldKind::integer:
    case FieldKind::number: return read_field_number(field, value);
    case FieldKind::choice: return std::string{field.choices[read_choice(value, field.choices)]};
    case FieldKind::name: return value.text();
    case FieldKind::names: return read<std::vector<std::string>>(value);
    default: return read_field_numbers(field, value);
    }
}

nb::object write_field(const FieldInfo& field, const FieldValue& value) {
    const auto number_object = [&](double number) {
        if (field.type.is_whole()) return write(static_cast<std::int64_t>(number));
        return field.type.is_double ? write(number) : write(static_cast<float>(number));
    };
    if (const auto* flag = std::get_if<bool>(&value)) return write(*flag);
    if (const auto* number = std::get_if<double>(&value)) return number_object(*number);
    if (const auto* name = std::get_if<std::string>(&value)) return write(*name);
    if (const auto* names = std::get_if<std::vector<std::string>>(&value)) return write(*names);
    const auto* numbers = std::get_if<std::vector<double>>(&value);
    if (numbers == nullptr) return nb::none();
    nb::list items;
    for (const double number : *numbers) items.append(number_object(number));
    return nb::tuple(items);
}

Row described_field(const FieldInfo& field) {
    // A setting's help ends with its default in brackets, and names other settings by their flags.
    std::string help{field.help.ends_with(')') ? field.help.substr(0, field.help.rfind(" (")) : field.help};
    if (const std::size_t flag = help.find("--spp"); flag != std::string::npos) help.replace(flag, 5, "`samples`");
    constexpr std::array units{"", "; in metres", "; in degrees", "; in seconds", "; in bytes"};
    help += units.at(static_cast<std::size_t>(field.unit));
    if (const std::string allowed = limits(field.range); !allowed.empty()) help += "; " + allowed;

    const std::string annotation = field_annotation(field) + (field.type.is_optional ? " | None" : "");
    // Python uses the name of the C++ member.
    return {field.name == "spp" ? "samples" : std::string{field.name}, help, [=] { return std::string{annotation}; }};
}

nb::object checked_member(const std::string& record, const std::string& member, const Value& value) {
    const auto found = std::ranges::find(records, record, &Record::name);
    if (found == records.end() || !found->make) value.refuse("belongs to no struct that can be made");
    const Value whole{{}, record}, named{value.object, member, &whole};
    const Row& row = found->row(named);
    const std::shared_ptr<void> made = found->make();
    row.read(made.get(), named);
    return row.write(made.get());
}

nb::dict describe(const Row& row) {
    nb::dict described;
    described["name"] = write(row.name);
    described["help"] = write(row.help);
    described["annotation"] = write(row.annotation());
    return described;
}

nb::object describe_records() {
    nb::list all;
    for (const Record& record : records) {
        if (record.is_tuple) continue;
        const std::shared_ptr<void> defaults = record.make ? record.make() : nullptr;
        nb::list rows;
        for (const Row& row : record.rows) {
            nb::dict described = describe(row);
            if (defaults && !row.is_required) described["default"] = row.write(defaults.get());
            rows.append(described);
        }
        all.append(nb::make_tuple(write(record.name), write(record.help), !defaults, rows));
    }
    return all;
}

} // namespace angara::python
