#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "base/math.h"

namespace angara::engine {

/// A value in a JSON document, or the absence of one, with the path that leads there. Reading it as what it is not
/// throws an input error that starts with that path. The document must outlive it.
class Json {
public:
    Json() = default;
    explicit Json(const nlohmann::json& root) : value_(&root) {}

    /// Whether the value is there.
    explicit operator bool() const { return value_ != nullptr; }
    bool is_null() const;
    bool is_number() const;
    bool is_text() const;
    bool is_array() const;
    bool is_object() const;
    /// Its key in the object that holds it.
    const std::string& key() const { return key_; }

    /// The same for equal values.
    std::string dump() const;

    /// Absent where the key is, or this object itself.
    Json operator[](std::string_view key) const;
    /// The element of this array whose index `reference` holds.
    Json referred_to_by(const Json& reference) const;
    /// The member of this object whose key `reference` holds.
    Json named_by(const Json& reference) const;
    Json element(std::size_t index) const;
    /// These are empty for an absent value. Members are sorted by key.
    std::size_t size() const;
    std::vector<Json> elements() const;
    std::vector<Json> members() const;

    /// Without a fallback, the value must be there. Numbers are finite, also as floats.
    double real() const;
    float number(std::optional<float> fallback = {}) const;
    std::int64_t integer(std::int64_t low, std::int64_t high, std::optional<std::int64_t> fallback = {}) const;
    bool boolean(std::optional<bool> fallback = {}) const;
    std::string text(std::optional<std::string_view> fallback = {}) const;
    std::vector<double> reals(std::size_t count) const;

    template <typename Vector>
    Vector vector(std::optional<Vector> fallback = {}) const {
        if (!value_ && fallback) return *fallback;
        const std::vector<double> values = reals(Vector::length());
        Vector result{};
        for (int i = 0; i < Vector::length(); ++i) result[i] = static_cast<typename Vector::value_type>(values[i]);
        return result;
    }

    /// Where this text stands among `names`. Refuses any other, and suggests the nearest.
    std::size_t choice(const std::vector<std::string_view>& names) const;
    /// Refuses any other key, and suggests the nearest.
    void allow_keys(const std::vector<std::string_view>& keys) const;

    [[noreturn]] void refuse(std::string_view reason) const;

private:
    void expect(bool matches, std::string_view what) const;

    const nlohmann::json* value_ = nullptr;
    std::string path_, key_;
};

/// `did you mean "x"?`, with the nearest of `names`, and all of them where they are few. Where none is near, a list.
std::string suggest(std::string_view name, const std::vector<std::string_view>& names);

/// Allows a byte-order mark and comments. Throws an input error with the line and column of a mistake.
nlohmann::json parse_json(std::string_view text);

} // namespace angara::engine
