#include <algorithm>

#include <fmt/format.h>

#include "angara/version.h"
#include "common/help.h"
#include "common/text.h"

namespace angara::cli {
namespace {

constexpr std::string_view closing_sections = R"(.SH "EXIT STATUS"
.TP
0
Done
.TP
1
An internal error
.TP
2
Bad arguments or input
.TP
3
No usable device, or out of memory
.TP
4
A file cannot be written
.TP
5
The compared images differ
.TP
128 + N
Ended by signal N
.SH ENVIRONMENT
.TP
.B ANGARA_CACHE_DIR
The folder for compiled kernels; else $XDG_CACHE_HOME/angara, else \(ti/.cache/angara
.TP
.B ANGARA_SYSTEM_CACHE
Caches that are only read, with colons between them
.TP
.B ANGARA_READER_DIR
The folder of angara\-reader, where it is not in its installed place
.SH "SEE ALSO"
.BR angara (1),
.BR angara\-view (1),
.BR angara\-mpi (1)
.PP
The whole manual starts at share/doc/angara/README.md, under the folder where Angara is installed.
)";

/// Text that roff prints as it is, so that it can be pasted into a shell.
std::string roff(std::string_view text) {
    std::string plain = replaced(replaced(text, "\\", "\\e"), "-", "\\-");
    plain = replaced(replaced(replaced(plain, "'", "\\(aq"), "`", "\\(ga"), "~", "\\(ti");
    return plain.starts_with('.') ? "\\&" + plain : plain;
}

std::string synopsis(const CommandHelp& command) {
    std::string text = fmt::format("\\fB{}\\fR", roff(command.name));
    if (!command.commands.empty()) return text + " \\fICOMMAND\\fR ...";
    for (const OptionHelp& argument : command.arguments) {
        const std::string word = fmt::format("\\fI{}\\fR{}", roff(argument.names[0]), argument.repeats ? "..." : "");
        text += argument.is_required ? " " + word : " [" + word + "]";
    }
    for (const OptionHelp& option : command.options) {
        if (option.is_required) text += fmt::format(" \\fB{}\\fR \\fI{}\\fR", roff(option.names[0]), roff(option.form));
    }
    return text + " [\\fIOPTION\\fR...]";
}

std::string entry(const OptionHelp& option) {
    return fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", roff(fmt::format("{}", fmt::join(option.names, ", "))),
                       option.form.empty() ? "" : " \\fI" + roff(option.form) + "\\fR", roff(option.help));
}

std::string options_by_heading(const std::vector<OptionHelp>& options) {
    std::string text;
    for (auto first = options.begin(); first != options.end(); ++first) {
        if (std::ranges::find(options, first->heading, &OptionHelp::heading) != first) continue;
        text += fmt::format(".SS \"{}\"\n", roff(first->heading));
        for (const OptionHelp& option : options) {
            if (option.heading == first->heading) text += entry(option);
        }
    }
    return text;
}

std::string notes_and_examples(std::string_view footer) {
    std::string text = footer.empty() ? "" : ".PP\n";
    for (const std::string_view line : split(footer, '\n')) {
        if (line.starts_with(' ')) {
            text += fmt::format(".RS 4\n.ti -2\n{}\n.RE\n", roff(trimmed(line)));
        } else if (!line.empty()) {
            text += roff(line) + "\n";
        }
    }
    return text;
}

std::string sections(const CommandHelp& command) {
    std::string text = fmt::format("{}\n.PP\n{}.\n", synopsis(command), roff(command.description));
    for (const OptionHelp& argument : command.arguments) text += entry(argument);
    for (const CommandHelp& each : command.commands) text += entry({.names = {each.name}, .help = each.description});
    text += notes_and_examples(command.footer) + options_by_heading(command.options);
    for (const CommandHelp& each : command.commands) {
        if (!each.is_other_program()) text += fmt::format(".SH \"{}\"\n{}", roff(each.name), sections(each));
    }
    return text;
}

} // namespace

std::string replaced(std::string_view text, std::string_view letters, std::string_view replacement) {
    std::string result;
    for (const char letter : text) {
        const bool is_special = letters.find(letter) != std::string_view::npos;
        result += is_special ? fmt::format(fmt::runtime(replacement), letter) : std::string{letter};
    }
    return result;
}

std::string manual_page(const CommandHelp& program) {
    return fmt::format(".TH {0} 1 \"\" \"Angara {1}\"\n.nh\n.ad l\n.SH NAME\n{0} \\- {2}\n.SH SYNOPSIS\n{3}{4}",
                       roff(program.name), version(), roff(program.description), sections(program), closing_sections);
}

} // namespace angara::cli
