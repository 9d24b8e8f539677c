#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "angara/error.h"
#include "viewer/logic/vectors.h"
#include "viewer/window/theme.h"

namespace angara::viewer {

struct Range {
    float low = -1e30f, high = 1e30f;
    /// About the least value of interest, which sets how slowly a drag leaves 0.
    float fine = 0.1f;
};

inline constexpr Range unit_range{0, 1}, not_negative{0}, above_zero{1e-6f};

/// A drop-down list. Where it returns true, give it items and call `ImGui::EndCombo`.
bool begin_choice(const std::string& id, const std::string& chosen);
/// A whole one. Returns whether the user has chosen another item.
bool choose(const std::string& id, int& index, std::span<const char* const> names);

/// Rows of a label and a field. Each returns whether the user has changed its value in this frame.
class Form {
public:
    /// The label of the row that changed; empty where none did.
    const std::string& changed() const { return changed_; }

    bool number(const std::string& label, float& value, const Range& range = {}, const char* format = "%.4g");
    bool angle(const std::string& label, double& degrees, const Range& range);
    bool numbers(const std::string& label, float* values, int count, const Range& range = {});
    bool precise(const std::string& label, dvec3& value, float speed, const char* format);
    bool integers(const std::string& label, int* values, int count, int low, int high);
    /// Linear, from 0 to 1.
    bool color(const std::string& label, Vec3& value);
    /// As a colour and a strength.
    bool light(const std::string& label, Vec3& value);
    bool vector(const std::string& label, Vec3& value);
    bool toggle(const std::string& label, bool& value);

    /// The names are in the order of the enumeration.
    template <typename Enum>
    bool choice(const std::string& label, Enum& value, std::initializer_list<const char*> names) {
        int index = static_cast<int>(value);
        const bool chosen = choose(row(label), index, names);
        value = static_cast<Enum>(index);
        return note(label, chosen);
    }

    /// A switch for whether there is a value.
    template <typename Optional>
    bool presence(const std::string& label, Optional& value, const typename Optional::value_type& fresh) {
        bool present = value.has_value();
        if (!toggle(label, present)) return false;
        value = present ? Optional{fresh} : Optional{};
        return true;
    }

    /// Returns whether it was pressed, which is no change by itself.
    bool button(const std::string& label, const std::string& text);
    /// Text that cannot be changed. A click copies it.
    void fact(const std::string& label, const std::string& text);
    /// Draws a label, and returns the ID for a field of the caller's own.
    std::string row(const std::string& label);
    bool note(const std::string& label, bool changed);

    /// Makes a change that the library may refuse. An exception would leave ImGui in the middle of a frame.
    template <typename Action>
    void attempt(const Action& action) {
        try {
            action();
        } catch (const Error& error) {
            refusal = error.what();
        }
    }

    /// Why an `attempt` failed; empty where none did.
    std::string refusal;
    /// The input that the user wants to choose an image for; empty for a lamp or the sky.
    std::optional<std::string> wants_image;
    /// Room to leave at the right of each field.
    float margin = 0;

private:
    std::string changed_;
};

/// A heading that folds what follows. Returns whether that is open.
bool section(const char* title, bool starts_open = true);
void heading(std::string_view text);
/// Faint and wrapped.
void hint(const std::string& text);
/// Takes no room, and ends in dots where it would pass `right`.
void draw_clipped(const std::string& text, ImVec2 start, float right);
/// For the last item.
void tooltip(const std::string& text);
/// `width` is in lines of text.
bool colored_button(const char* label, ImU32 color, float width = 5.5f);

/// "Base colour" for "base_color".
std::string title_of(std::string_view name);

} // namespace angara::viewer
