#include "fuzz/mutator.h"

#include <array>
#include <map>
#include <random>

#include <nlohmann/json.hpp>

#include "base/file.h"
#include "fuzz/targets.h"

namespace angara::test {
namespace {

using nlohmann::json;
using Random = std::minstd_rand;

/// Around the limits of integers, floats and the controller.
constexpr std::array odd_numbers{"0",          "-1",         "1",
                                 "2",          "3",          "4",
                                 "255",        "256",        "65535",
                                 "65536",      "2147483647", "-0.0",
                                 "0.5",        "-0.5",       "1e-9",
                                 "1e-20",      "1e-38",      "1e-45",
                                 "1e6",        "2147483648", "4294967295",
                                 "4294967296", "1e9",        "9e17",
                                 "2e18",       "1e30",       "3e38",
                                 "-3e38",      "1e39",       "1e300",
                                 "1e-300",     "180",        "18446744073709551615"};

template <typename List>
auto& one_of(List& list, Random& random) {
    return *std::next(list.begin(), static_cast<std::ptrdiff_t>(random() % list.size()));
}

/// An input's JSON, and what lies around it.
struct Parts {
    std::string before;
    json document;
    std::string after;
};

Parts take_apart(const std::string& input) {
    const std::size_t begin = input.starts_with('s') ? 1 : 0, end = std::min(input.find('\0'), input.size());
    const std::string text = input.substr(begin, end - begin);
    // Copying and printing JSON recurse.
    const auto is_shallow = [](int depth, json::parse_event_t /*event*/, json& /*value*/) { return depth < 40; };
    return {input.substr(0, begin), json::parse(text, is_shallow, false), input.substr(end)};
}

/// A value, and the key of the member that it is or lies in.
struct Place {
    std::string key;
    json* value;
};

void list_places(const std::string& key, json& value, std::vector<Place>& places) {
    places.push_back({key, &value});
    if (!value.is_structured()) return;
    for (auto entry = value.begin(); entry != value.end(); ++entry)
        list_places(value.is_object() ? entry.key() : key, *entry, places);
}

void bend_number(json& value, Random& random) {
    if (random() % 2 == 0) {
        value = json::parse(one_of(odd_numbers, random));
    } else if (value.is_number_float()) {
        value = value.get<double>() * std::ldexp(random() % 4 == 0 ? -1 : 1, static_cast<int>(random() % 17) - 8);
    } else {
        value = static_cast<std::int64_t>(value.get<std::uint64_t>() + random() % 9 - 4);
    }
}

/// In OBJ, MTL, PLY and the headers of some images.
void replace_a_number(std::string& text, Random& random) {
    const std::size_t begin = text.find_first_of("0123456789", random() % (text.size() + 1));
    if (begin == std::string::npos) return;
    const std::size_t end = std::min(text.find_first_not_of("0123456789.e", begin), text.size());
    text.replace(begin, end - begin, one_of(odd_numbers, random));
}

} // namespace

/// The values in the seeds, by key.
struct Mutator::Donors {
    std::map<std::string, std::vector<json>> values;

    json like(const Place& place, Random& random) const {
        const auto same_key = values.find(place.key);
        const auto& from = same_key != values.end() && random() % 8 != 0 ? *same_key : one_of(values, random);
        json donor = one_of(from.second, random);
        for (int tries = 0; tries < 3 && donor.type() != place.value->type(); ++tries)
            donor = one_of(from.second, random);
        return donor;
    }

    void change(const Place& place, Random& random, const ByteMutator& mutate_bytes) const {
        json& value = *place.value;
        const auto choice = random() % 8;
        if (choice == 0 || (value.is_string() && choice < 6) || value.is_null() || value.empty()) {
            value = like(place, random);
        } else if (value.is_number()) {
            bend_number(value, random);
        } else if (value.is_boolean()) {
            value = !value.get<bool>();
        } else if (value.is_string()) {
            mutate_bytes(value.get_ref<std::string&>());
        } else if (choice < 4) {
            value.erase(std::next(value.begin(), static_cast<std::ptrdiff_t>(random() % value.size())));
        } else if (value.is_array()) {
            value.push_back(json(one_of(value, random)));
        } else if (const json donor = like(place, random); donor.is_object() && !donor.empty()) {
            const auto member = std::next(donor.begin(), static_cast<std::ptrdiff_t>(random() % donor.size()));
            value[member.key()] = *member;
        }
    }
};

Mutator::Mutator(std::string_view target) : donors_(std::make_unique<Donors>()) {
    for (const auto& path : stored_inputs("seeds", target)) {
        Parts seed = take_apart(engine::read_file(path));
        std::vector<Place> places;
        if (seed.document.is_object()) list_places("", seed.document, places);
        for (const Place& place : places) donors_->values[place.key].push_back(*place.value);
    }
}

Mutator::~Mutator() = default;

std::string Mutator::mutate(std::string input, std::uint32_t seed, const ByteMutator& mutate_bytes) const {
    Random random{seed};
    random.discard(2);
    Parts parts = take_apart(input);
    if (!parts.document.is_object() || donors_->values.empty() || random() % 16 == 0) {
        if (random() % 4 == 0) {
            replace_a_number(input, random);
        } else {
            mutate_bytes(input);
        }
        return input;
    }
    if (parts.after.size() > 1 && random() % 3 == 0) {
        std::string binary = parts.after.substr(1);
        const std::size_t size = binary.size();
        mutate_bytes(binary);
        binary.resize(size);
        parts.after.replace(1, size, binary);
    } else {
        std::vector<Place> places;
        list_places("", parts.document, places);
        donors_->change(one_of(places, random), random, mutate_bytes);
    }
    return parts.before + parts.document.dump(-1, ' ', false, json::error_handler_t::replace) + parts.after;
}

} // namespace angara::test
