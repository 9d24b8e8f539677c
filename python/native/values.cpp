#include "values.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/ranges.h>
#include <nanobind/ndarray.h>

namespace angara::python {
namespace {

/// Names in files need not be UTF-8. Python keeps their stray bytes as it does those of paths.
constexpr const char* stray_bytes = "surrogateescape";

nb::object checked(PyObject* result) {
    if (result == nullptr) throw nb::python_error();
    return nb::steal(result);
}

std::string bytes_of(const Value& value, PyObject* encoded) {
    if (encoded == nullptr) {
        PyErr_Clear();
        value.refuse("holds a character that cannot be encoded");
    }
    const auto bytes = nb::steal<nb::bytes>(encoded);
    return {bytes.c_str(), bytes.size()};
}

std::string description(const Value& value) {
    if (value.object.is_none()) return "None";
    if (value.is_list()) return fmt::format("a sequence of {}", nb::len(value.object));
    if (std::string name = value.class_name(); !name.empty()) return name;
    return Value{nb::getattr(value.object.type(), "__name__")}.text();
}

} // namespace

std::string Value::name() const {
    std::string start = parent != nullptr ? parent->name() : "";
    if (key.starts_with('_')) return start;
    if (key.empty()) return parent != nullptr ? fmt::format("{}[{}]", start, index) : "";
    return start.empty() ? key : start + "." + key;
}

void Value::refuse_type(std::string_view expected) const {
    throw WrongType{fmt::format("{} must be {}, not {}", name(), expected, description(*this))};
}

void Value::refuse(std::string_view problem) const {
    throw Error{ErrorKind::input, fmt::format("{} {}", name(), problem)};
}

bool Value::is_number() const { return PyFloat_Check(object.ptr()) || PyLong_Check(object.ptr()); }
bool Value::is_text() const { return PyUnicode_Check(object.ptr()); }
bool Value::is_list() const { return PyList_CheckExact(object.ptr()) || PyTuple_CheckExact(object.ptr()); }
bool Value::is_dict() const { return PyDict_CheckExact(object.ptr()); }

bool Value::flag() const {
    if (!PyLong_Check(object.ptr())) refuse_type("True or False");
    return integer(0, 1) == 1;
}

double Value::number() const {
    if (!is_number()) refuse_type("a number");
    const double number = PyFloat_AsDouble(object.ptr());
    if (number == -1 && PyErr_Occurred() != nullptr) {
        PyErr_Clear();
        refuse("is too large");
    }
    return number;
}

std::int64_t Value::integer(std::int64_t low, std::int64_t high) const {
    if (!PyLong_Check(object.ptr())) refuse_type("a whole number");
    int overflow = 0;
    const std::int64_t integer = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
    if (overflow != 0 || integer < low || integer > high)
        refuse(fmt::format("is {}; it must be from {} to {}", number(), low, high));
    return integer;
}

std::string Value::text() const {
    if (!is_text()) refuse_type("a str");
    return bytes_of(*this, PyUnicode_AsEncodedString(object.ptr(), "utf-8", stray_bytes));
}

std::vector<Value> Value::items(std::string_view expected) const {
    if (!is_list()) refuse_type(expected);
    std::vector<Value> found;
    for (const nb::handle item : object) found.push_back({item, {}, this, found.size()});
    return found;
}

std::vector<Value> Value::items(std::string_view expected, std::size_t count) const {
    std::vector<Value> found = items(expected);
    if (found.size() != count) refuse(fmt::format("must be {}, not {}", expected, description(*this)));
    return found;
}

std::vector<Value> Value::entries(std::string_view expected) const {
    if (!is_dict()) refuse_type(expected);
    std::vector<Value> found;
    for (const auto [its_key, item] : nb::borrow<nb::dict>(object)) {
        if (!its_key.is_none()) found.push_back({item, Value{its_key, "key", this}.text(), this});
    }
    return found;
}

std::string Value::class_name() const {
    const Value name{is_dict() ? PyDict_GetItem(object.ptr(), Py_None) : nullptr};
    return name.object.is_valid() && name.is_text() ? name.text() : "";
}

std::span<const std::byte> Value::memory() const {
    nb::ndarray<const std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu> array;
    if (!PyMemoryView_Check(object.ptr()) || !nb::try_cast(object, array, false)) refuse_type("an array");
    return std::as_bytes(std::span{array.data(), array.size()});
}

nb::object text_object(std::string_view text) {
    return checked(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), stray_bytes));
}

nb::object float_object(float number) {
    const std::string text = fmt::format("{}", number);
    double shortest = number;
    std::from_chars(text.data(), text.data() + text.size(), shortest);
    return nb::float_(static_cast<float>(shortest) == number ? shortest : number);
}

nb::object tagged(const char* class_name, const nb::object& value) {
    nb::dict dict;
    dict[nb::none()] = class_name;
    dict["value"] = value;
    return dict;
}

std::filesystem::path Convert<std::filesystem::path>::read(const Value& value) {
    if (!value.is_text()) value.refuse_type("a path");
    const std::string path = bytes_of(value, PyUnicode_EncodeFSDefault(value.object.ptr()));
    if (path.empty()) value.refuse("is empty; it must be a path");
    if (path.find('\0') != std::string::npos) value.refuse("holds a null character");
    return path;
}

nb::object Convert<std::filesystem::path>::write(const std::filesystem::path& path) {
    if (path.empty()) return nb::none();
    return tagged("Path", checked(PyUnicode_DecodeFSDefault(path.c_str())));
}

Transform Convert<Transform>::read(const Value& value) {
    constexpr std::string_view expected = "a Transform, or a matrix of 4 x 4 or 3 x 4";
    const std::vector<Value> given = value.items(expected);
    const auto is_row = [](const Value& row) { return row.is_list() && nb::len(row.object) == 4; };
    if (given.size() < 3 || given.size() > 4 || !std::ranges::all_of(given, is_row))
        value.refuse(fmt::format("has the wrong shape; it must be {}", expected));

    const auto rows = python::read<std::vector<std::array<double, 4>>>(value);
    for (const auto& row : rows) {
        if (!std::ranges::all_of(row, [](double number) { return std::isfinite(number); }))
            value.refuse("is not finite");
    }
    // Inverting a matrix of floats leaves such errors.
    const auto is_near = [](double a, double b) { return std::abs(a - b) < 1e-5; };
    if (rows.size() == 4 && !std::ranges::equal(rows[3], std::array{0, 0, 0, 1}, is_near))
        value.refuse("must end with the row (0, 0, 0, 1); the translation belongs in the last column");
    return {{rows[0], rows[1], rows[2]}};
}

nb::object Convert<Transform>::write(const Transform& transform) {
    return tagged("Transform", python::write(transform.rows));
}

nb::object Convert<Memory>::write(const Memory& memory) {
    using Owner = std::shared_ptr<const void>;
    const nb::capsule owner{new Owner{memory.owner}, [](void* held) noexcept { delete static_cast<Owner*>(held); }};
    auto* data = reinterpret_cast<std::uint8_t*>(const_cast<std::byte*>(memory.bytes.data()));
    const std::size_t size = memory.bytes.size();
    if (memory.is_writable) return nb::ndarray<nb::numpy, std::uint8_t>{data, {size}, owner}.cast();
    return nb::ndarray<nb::numpy, const std::uint8_t>{data, {size}, owner}.cast();
}

nb::object Convert<ErrorKind>::write(ErrorKind kind) {
    constexpr std::array names{"internal", "input", "device", "output"};
    return text_object(names.at(static_cast<std::size_t>(kind) - 1));
}

Choices& choices_of(std::type_index type) {
    static std::map<std::type_index, Choices> all;
    return all[type];
}

std::size_t read_choice(const Value& value, std::span<const std::string_view> choices) {
    const auto expected = [&] { return fmt::format("one of \"{}\"", fmt::join(choices, "\", \"")); };
    if (!value.is_text()) value.refuse_type(expected());
    const auto found = std::ranges::find(choices, value.text());
    if (found == choices.end()) value.refuse(fmt::format("is \"{}\"; it must be {}", value.text(), expected()));
    return found - choices.begin();
}

std::string choice_annotation(std::span<const std::string_view> choices) {
    return fmt::format("Literal[\"{}\"]", fmt::join(choices, "\", \""));
}

} // namespace angara::python
