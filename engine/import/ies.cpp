// A file is free text up to a line "TILT=...", and from there on a list of numbers, whose line breaks mean nothing.
#include "import/ies.h"

#include <algorithm>
#include <cmath>
#include <span>

#include <glm/trigonometric.hpp>

#include "base/text.h"
#include "import/text_encoding.h"

namespace angara::engine {
namespace {

/// With Ctrl-Z, which ends a file from DOS.
constexpr std::string_view separators{" \t\r\n\f\v,;\x1a\0", 10};
/// The sun has 3e27.
constexpr double most_candela = 1e30;
/// A photometer's noise makes small negative values. Below this share of the peak they are damage.
constexpr double negative_noise = 0.01;

/// The numbers of a file, in their order. Errors say what was being read, and on which line.
class Numbers {
public:
    Numbers(std::string_view text, std::size_t start) : text_(text), end_(start) {}

    double next(std::string_view what) {
        const std::string_view word = next_word();
        if (word.empty()) fail(ErrorKind::input, "it ends before {}", what);
        const std::optional<double> number = to_number(word);
        if (!number || !std::isfinite(*number))
            refuse(fmt::format("expected {}, and found \"{}\"", what, utf8_name(word.substr(0, 40))));
        return *number;
    }

    std::size_t whole(std::string_view what, std::size_t low, std::size_t high) {
        const double number = next(what);
        if (number < static_cast<double>(low) || number > static_cast<double>(high) || number != std::floor(number))
            refuse(fmt::format("{} is {}; it must be a whole number from {} to {}", what, number, low, high));
        return static_cast<std::size_t>(number);
    }

    double positive(std::string_view what) {
        const double number = next(what);
        if (number <= 0) refuse(fmt::format("{} is {}; it must be above 0", what, number));
        return number;
    }

    std::vector<double> list(std::string_view what, std::size_t count) {
        const std::string all = fmt::format("all of its {} {}", count, what);
        std::vector<double> values;
        while (values.size() < count) values.push_back(next(all));
        return values;
    }

    /// Words may follow, such as "END". A number shows that the counts are wrong.
    void expect_end() {
        if (to_number(next_word()))
            refuse("there are more numbers than its counts of angles call for; is a decimal point written as a comma?");
    }

private:
    std::string_view next_word() {
        const std::size_t start = std::min(text_.find_first_not_of(separators, end_), text_.size());
        end_ = std::min(text_.find_first_of(separators, start), text_.size());
        return text_.substr(start, end_ - start);
    }

    [[noreturn]] void refuse(const std::string& fault) const {
        const std::string_view before = text_.substr(0, end_);
        const auto breaks = std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
        fail(ErrorKind::input, "line {}: {}", breaks + 1, fault);
    }

    std::string_view text_;
    std::size_t end_;
};

std::string_view without_leading_blanks(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

struct TiltLine {
    bool includes_table;
    /// Where the numbers begin.
    std::size_t end;
};

TiltLine find_tilt_line(std::string_view text) {
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find_first_of("\r\n", start), text.size());
        std::string_view line = without_leading_blanks(text.substr(start, end - start));
        if (lower_case(std::string{line.substr(0, 4)}) != "tilt") continue;
        line = without_leading_blanks(line.substr(4));
        if (!line.starts_with('=')) continue;
        line = without_leading_blanks(line.substr(1));
        return {lower_case(std::string{line.substr(0, line.find_last_not_of(" \t") + 1)}) == "include", end};
    }
    fail(ErrorKind::input, "it is no IES LM-63 file: no line starts with \"TILT=\"");
}

/// The table says how a lamp dims when it is tilted. The profile is used as it was measured.
void skip_tilt_table(Numbers& numbers) {
    numbers.next("the lamp's geometry in the TILT table");
    const std::size_t count = numbers.whole("the number of TILT angles", 0, max_ies_angles);
    numbers.list("TILT angles and factors", 2 * count);
}

/// From 1995 on, the number after the ballast factor is unused, or says how the file was made.
bool has_ballast_lamp_factor(std::string_view text) {
    const std::string first_line = lower_case(std::string{text.substr(0, text.find_first_of("\r\n"))});
    return first_line.find("lm-63-1995") == std::string::npos && first_line.find("lm-63-2") == std::string::npos;
}

/// In the order of the file's numbers for them, from 1.
enum class Photometry { c, b, a };

/// Candela over two lists of angles, in degrees.
struct Grid {
    /// For each outer angle there is a row, with a value for each inner angle.
    std::vector<double> outer, inner;
    std::vector<std::vector<double>> rows;

    void add_row(double angle, std::size_t copy_of) {
        std::vector<double> row = rows[copy_of];
        outer.push_back(angle);
        rows.push_back(std::move(row));
    }

    /// Adds the mirror image about the last outer angle.
    void mirror_forwards() {
        const double last = outer.back();
        for (std::size_t i = outer.size() - 1; i-- > 0;) add_row(2 * last - outer[i], i);
    }

    void mirror_backwards() {
        reverse();
        mirror_forwards();
        reverse();
    }

    void reverse() {
        std::ranges::reverse(outer);
        std::ranges::reverse(rows);
    }

    void transpose() {
        std::vector<std::vector<double>> columns(inner.size());
        for (const std::vector<double>& row : rows) {
            for (std::size_t i = 0; i < row.size(); ++i) columns[i].push_back(row[i]);
        }
        rows = std::move(columns);
        std::swap(outer, inner);
    }
};

void check_angles(std::string_view kind, std::span<const double> angles, double low, double high) {
    for (const double angle : angles) {
        if (angle < low || angle > high)
            fail(ErrorKind::input, "the {} angle {} is outside {} to {} degrees", kind, angle, low, high);
    }
    if (const auto fall = std::ranges::adjacent_find(angles, std::greater{}); fall != angles.end())
        fail(ErrorKind::input, "the {} angles must rise, but {} follows {}", kind, fall[1], fall[0]);
}

void check_span(std::string_view kind, std::span<const double> angles) {
    if (angles.front() == angles.back()) fail(ErrorKind::input, "it needs two different {} angles", kind);
}

/// Makes the horizontal angles go all the way round, by the symmetry that their range stands for.
void complete_type_c(Grid& grid) {
    check_angles("vertical", grid.inner, 0, 180);
    check_angles("horizontal", grid.outer, -180, 360);
    const double first = grid.outer.front(), last = grid.outer.back(), span = last - first;
    if (span == 0) {
        grid = {{0, 360}, grid.inner, {grid.rows[0], grid.rows[0]}};
        return;
    }
    if (first > 180 || span > 360 || (span < 180 && span != 90)) {
        fail(ErrorKind::input, "its horizontal angles run from {} to {}; type C needs one, or 90, 180 or 360 degrees",
             first, last);
    }
    if (span == 90) grid.mirror_forwards();
    if (span <= 180) grid.mirror_forwards();
    // Many files leave out 360, which is 0 again.
    if (grid.outer.back() < first + 360) grid.add_row(first + 360, 0);
}

/// Angles that start at 0 stand for both sides. Leaves longitudes as the outer angles, and polar angles as the inner.
void complete_type_a_or_b(Grid& grid, Photometry type) {
    check_angles("vertical", grid.inner, -90, 90);
    check_angles("horizontal", grid.outer, -90, 90);
    check_span("horizontal", grid.outer);
    if (grid.outer.front() == 0) grid.mirror_backwards();
    grid.transpose();
    if (grid.outer.front() == 0) grid.mirror_backwards();
    if (type == Photometry::a) grid.transpose();
    for (double& latitude : grid.inner) latitude += 90;
}

Grid read_grid(Numbers& numbers, std::size_t verticals, std::size_t horizontals, double factor) {
    Grid grid;
    grid.inner = numbers.list("vertical angles", verticals);
    grid.outer = numbers.list("horizontal angles", horizontals);
    std::vector<double> values = numbers.list("candela values", verticals * horizontals);
    numbers.expect_end();

    const auto [least, peak] = std::ranges::minmax(values);
    if (least < 0 && least < -negative_noise * peak) fail(ErrorKind::input, "the candela value {} is negative", least);
    if (!(peak * factor >= 1 / most_candela)) fail(ErrorKind::input, "it gives no light: all candela values are 0");
    if (peak * factor > most_candela)
        fail(ErrorKind::input, "its peak of {} candela is past the limit of {}", peak * factor, most_candela);
    for (double& value : values) value = std::max(value, 0.0) * factor;
    for (std::size_t i = 0; i < horizontals; ++i) {
        const auto row = std::span{values}.subspan(i * verticals, verticals);
        grid.rows.emplace_back(row.begin(), row.end());
    }
    return grid;
}

IesProfile make_profile(Grid grid, Photometry type) {
    IesProfile profile;
    check_span("vertical", grid.inner);
    if (type == Photometry::c) {
        complete_type_c(grid);
    } else {
        // The beam's axis is -Z. Vertical angles rise towards +Y, and horizontal ones towards +X.
        complete_type_a_or_b(grid, type);
        profile.meridian = {0, 0, -1};
        profile.pole = type == Photometry::a ? vec3{0, -1, 0} : vec3{-1, 0, 0};
        profile.east = type == Photometry::a ? vec3{1, 0, 0} : vec3{0, 1, 0};
    }
    for (const double angle : grid.inner) profile.polar_angles.push_back(static_cast<float>(glm::radians(angle)));
    for (const double angle : grid.outer) profile.longitudes.push_back(static_cast<float>(glm::radians(angle)));
    for (const std::vector<double>& row : grid.rows) {
        for (const double value : row) profile.candela.push_back(static_cast<float>(value));
    }
    find_extent(profile);
    return profile;
}

} // namespace

IesProfile parse_ies(std::string bytes, std::string name) {
    if (bytes.size() > max_ies_bytes)
        fail(ErrorKind::input, "it is past the limit of {} for an IES file", format_bytes(max_ies_bytes));
    const std::string text = decode_text(bytes);
    const TiltLine tilt = find_tilt_line(text);
    Numbers numbers{text, tilt.end};
    if (tilt.includes_table) skip_tilt_table(numbers);

    numbers.next("the number of lamps");
    numbers.next("the lumens of a lamp");
    double factor = numbers.positive("the candela multiplier");
    const std::size_t verticals = numbers.whole("the number of vertical angles", 2, max_ies_angles);
    const std::size_t horizontals = numbers.whole("the number of horizontal angles", 1, max_ies_angles);
    if (verticals * horizontals > max_ies_values) {
        fail(ErrorKind::input, "its {} x {} candela values are past the limit of {}", verticals, horizontals,
             max_ies_values);
    }
    const auto type = static_cast<Photometry>(numbers.whole("the photometric type", 1, 3) - 1);
    for (const char* unused : {"the unit of length", "the width", "the length", "the height"}) numbers.next(unused);
    factor *= numbers.positive("the ballast factor");
    const double second_factor = numbers.next("the number after the ballast factor");
    if (has_ballast_lamp_factor(text) && second_factor > 0) factor *= second_factor;
    numbers.next("the input watts");

    IesProfile profile = make_profile(read_grid(numbers, verticals, horizontals, factor), type);
    profile.name = std::move(name);
    profile.text = std::move(bytes);
    return profile;
}

IesProfile read_ies(const SourceFile& source) {
    const std::string name = source.path().string();
    std::string bytes = source.read(source.path(), max_ies_bytes);
    return within(name, [&] { return parse_ies(std::move(bytes), name); });
}

} // namespace angara::engine
