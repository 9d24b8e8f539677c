#pragma once

#include "functions.h"

namespace angara::python {

/// A width, and the floats as memory.
template <>
struct Convert<AttributeValues> {
    static AttributeValues read(const Value& value) {
        const std::vector<Value> given = value.items("a width and numbers", 2);
        const std::span<const float> numbers = Argument<std::span<const float>>{given[1]}.get();
        return {python::read<int>(given[0]), {numbers.begin(), numbers.end()}};
    }
    static nb::object write(const AttributeValues& attribute) {
        const auto copy = std::make_shared<std::vector<float>>(attribute.values);
        return nb::make_tuple(attribute.width, python::write(Memory{std::as_bytes(std::span{*copy}), copy}));
    }
};

} // namespace angara::python
