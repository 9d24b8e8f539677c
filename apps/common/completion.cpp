#include <algorithm>

#include <fmt/format.h>

#include "common/help.h"
#include "common/text.h"

namespace angara::cli {
namespace {

/// What an option's value may be.
struct Offer {
    std::vector<std::string_view> words;
    bool files = false, folders = false;

    explicit Offer(std::string_view form) {
        const auto is_word = [](char letter) { return (letter >= 'a' && letter <= 'z') || letter == '-'; };
        for (const std::string_view part : split(form, '|')) {
            files = files || part == "FILE";
            folders = folders || part == "DIR" || part == "FOLDER";
            if (!part.empty() && std::ranges::all_of(part, is_word)) words.push_back(part);
        }
    }
};

std::string function_name(const CommandHelp& command) { return "_" + replaced(command.name, " -", "_"); }
std::string program_name(const CommandHelp& command) { return replaced(command.name, " ", "-"); }
std::string last_word(const CommandHelp& command) { return command.name.substr(command.name.rfind(' ') + 1); }

void list_commands(const CommandHelp& command, std::vector<const CommandHelp*>& all) {
    all.push_back(&command);
    for (const CommandHelp& each : command.commands) list_commands(each, all);
}

std::string bash_case(const CommandHelp& command) {
    std::string text = fmt::format("    '{}')\n", command.name);
    if (command.is_other_program()) {
        return text + fmt::format("        declare -F {0} >/dev/null || eval \"$({1} --generate bash 2>/dev/null)\"\n"
                                  "        if declare -F {0} >/dev/null; then {0}; fi\n"
                                  "        return ;;\n",
                                  function_name(command), program_name(command));
    }
    text += "        case $previous in\n";
    std::string options = "--help", commands;
    for (const OptionHelp& option : command.options) {
        options += fmt::format(" {}", fmt::join(option.names, " "));
        if (option.form.empty()) continue;
        const Offer offer{option.form};
        const char* paths = offer.files ? "-f" : offer.folders ? "-d" : "";
        text += fmt::format("        {}) words='{}' paths={} ;;\n", fmt::join(option.names, " | "),
                            fmt::join(offer.words, " "), paths);
    }
    for (const CommandHelp& each : command.commands) commands += last_word(each) + " ";
    return text + fmt::format("        *) if [[ $word == -* ]]; then words='{}'; else words='{}' paths={}; fi ;;\n"
                              "        esac ;;\n",
                              options, commands, command.arguments.empty() ? "" : "-f");
}

/// For a description within a specification of `_arguments`, between single quotes.
std::string zsh_text(std::string_view text) { return replaced(replaced(text, "\\[]:", "\\{}"), "'", "'\\''"); }

std::string zsh_action(const Offer& offer) {
    const std::string words = fmt::format("({})", fmt::join(offer.words, " "));
    const std::string files = offer.folders ? "_files -/" : "_files";
    if (!offer.files && !offer.folders) return offer.words.empty() ? " " : words;
    return offer.words.empty() ? files
                               : fmt::format(R"( _alternative "words\:word\:{}" "files\:file\:{}")", words, files);
}

std::string zsh_function(const CommandHelp& command) {
    std::string text = "    local curcontext=$curcontext state state_descr line\n    local -A opt_args\n"
                       "    _arguments -C \\\n        '--help[Print help]'";
    const auto add = [&](const std::string& specification) { text += " \\\n        '" + specification + "'"; };
    for (const OptionHelp& option : command.options) {
        for (const std::string& name : option.names) {
            const bool has_value = !option.form.empty();
            add(fmt::format("*{}{}[{}]{}", name, has_value && name.starts_with("--") ? "=" : "", zsh_text(option.help),
                            has_value ? ":" + zsh_text(option.form) + ":" + zsh_action(Offer{option.form}) : ""));
        }
    }
    for (const OptionHelp& argument : command.arguments)
        add(fmt::format("{}:{}:_files", argument.repeats ? "*" : "", zsh_text(argument.help)));
    if (command.commands.empty()) return text + "\n";

    add(":command:->command");
    add("*::argument:->argument");
    text += " && return\n    if [[ $state == command ]]; then\n        local -a choices=(\n";
    std::string cases;
    for (const CommandHelp& each : command.commands) {
        text += fmt::format("            '{}:{}'\n", last_word(each), replaced(each.description, "'", "'\\''"));
        cases += fmt::format("    {}) {} ;;\n", last_word(each),
                             each.is_other_program() ? "words[1]=" + program_name(each) + "; _normal"
                                                     : function_name(each) + "_words");
    }
    return text + "        )\n        _describe command choices\n        return\n    fi\n    case $line[1] in\n" +
           cases + "    esac\n";
}

} // namespace

std::string bash_completion(const CommandHelp& program) {
    std::vector<const CommandHelp*> all;
    list_commands(program, all);
    std::string names, cases;
    for (const CommandHelp* command : all) {
        names += fmt::format("{}'{}'", names.empty() ? "" : " | ", command->name);
        cases += bash_case(*command);
    }
    return fmt::format(R"sh(# Made by `{0} --generate bash`.
{1}() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} command={0} words='' paths='' i
    # Bash makes three words of --option=value.
    if [[ $word == = ]]; then word=''; elif [[ $previous == = ]]; then previous=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
    for ((i = 1; i < COMP_CWORD; i++)); do
        case "$command ${{COMP_WORDS[i]}}" in {2}) command+=" ${{COMP_WORDS[i]}}" ;; esac
    done
    case $command in
{3}    esac
    if [[ $paths ]]; then compopt -o filenames; fi
    mapfile -t COMPREPLY < <(compgen -W "$words" ${{paths:+"$paths"}} -- "$word")
}}
complete -F {1} {0}
)sh",
                       program.name, function_name(program), names, cases);
}

std::string zsh_completion(const CommandHelp& program) {
    std::vector<const CommandHelp*> all;
    list_commands(program, all);
    std::string text = fmt::format("#compdef {0}\n# Made by `{0} --generate zsh`.\n", program.name);
    for (const CommandHelp* command : all) {
        if (!command->is_other_program())
            text += fmt::format("\n{}_words() {{\n{}}}\n", function_name(*command), zsh_function(*command));
    }
    return text + fmt::format("\n# Either loaded from $fpath, or sourced.\n"
                              "if [[ $funcstack[1] == _{0} ]]; then {1}_words \"$@\"; else compdef {1}_words {0}; fi\n",
                              program.name, function_name(program));
}

} // namespace angara::cli
