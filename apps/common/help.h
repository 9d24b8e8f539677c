// The manual page and the shells' completion, made from the table that parses the options.
#pragma once

#include <string>
#include <vector>

namespace angara::cli {

struct OptionHelp {
    /// With their dashes; or an argument's one name.
    std::vector<std::string> names;
    /// Empty for a flag. Completion offers files for FILE, folders for DIR and FOLDER, and each lower-case word between
    /// bars.
    std::string form;
    std::string help, heading;
    bool is_required = false, repeats = false;
};

struct CommandHelp {
    /// Such as "angara cache warm".
    std::string name;
    std::string description;
    /// Its indented lines are examples.
    std::string footer;
    std::vector<OptionHelp> arguments, options;
    std::vector<CommandHelp> commands;

    /// One that declares nothing hands its arguments to a program of its own: "angara view" to angara-view.
    bool is_other_program() const { return arguments.empty() && options.empty() && commands.empty(); }
};

/// In roff, for section 1.
std::string manual_page(const CommandHelp& program);

std::string bash_completion(const CommandHelp& program);
std::string zsh_completion(const CommandHelp& program);

/// `text` with each of `letters` replaced, where {} in `replacement` stands for the letter.
std::string replaced(std::string_view text, std::string_view letters, std::string_view replacement);

} // namespace angara::cli
