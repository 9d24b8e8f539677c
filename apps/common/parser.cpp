#include "common/parser.h"

#include <new>

#include <malloc.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "angara/version.h"
#include "common/help.h"
#include "common/signals.h"
#include "common/text.h"
#include "common/values.h"

namespace angara::cli {
namespace {

CLI::Option* add_option(CLI::App& command, const std::string& names, const char* help, const Setter& set) {
    const auto set_all = [name = names.substr(0, names.find(',')), set](const CLI::results_t& texts) {
        for (const std::string& text : texts) {
            try {
                set(text);
            } catch (const Error& error) {
                throw Error(error.kind(), fmt::format("{} \"{}\": {}", name, text, error.what()));
            }
        }
        return true;
    };
    return command.add_option(names, CLI::callback_t{set_all}, help);
}

/// As far as the arguments went.
const CLI::App& chosen_command(const CLI::App& app) {
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    return chosen.empty() ? app : chosen_command(*chosen.front());
}

/// Such as "angara cache warm".
std::string full_name(const CLI::App& command) {
    return (command.get_parent() == nullptr ? "" : full_name(*command.get_parent()) + " ") + command.get_name();
}

CommandHelp describe(const CLI::App& command) {
    CommandHelp help{full_name(command), command.get_description(), command.get_footer()};
    for (const CLI::Option* option : command.get_options()) {
        if (option == command.get_help_ptr()) continue;
        OptionHelp entry{.form = std::string{trimmed(option->get_option_text())},
                         .help = option->get_description(),
                         .heading = option->get_group(),
                         .is_required = option->get_required(),
                         .repeats = option->get_expected_max() > 1};
        for (const std::string& name : option->get_snames()) entry.names.push_back("-" + name);
        for (const std::string& name : option->get_lnames()) entry.names.push_back("--" + name);
        if (option->get_positional()) entry.names.push_back(option->get_name());
        (option->get_positional() ? help.arguments : help.options).push_back(std::move(entry));
    }
    for (const CLI::App* each : command.get_subcommands({})) help.commands.push_back(describe(*each));
    return help;
}

void add_generate(CLI::App& app, Invocation& invocation) {
    const auto choose = [&](Text text) {
        using Writer = std::string (*)(const CommandHelp&);
        const auto write =
            parse_choice<Writer>(text, {{"man", manual_page}, {"bash", bash_completion}, {"zsh", zsh_completion}});
        invocation.action = [page = write(describe(app))](Console&) { print(page); };
        // As --help does, this ends the parsing.
        throw CLI::Success{};
    };
    Group{&app, "Options"}.value("--generate", "man|bash|zsh", "Print the manual page, or a shell's completion",
                                 choose);
}

/// Frame after frame takes buffers of the same sizes, and memory that is fresh from the kernel is slow to touch.
void keep_freed_memory() {
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_TOP_PAD, 64 << 20);
    // Small blocks that wait in a fast bin keep their neighbours apart, and the heap would grow through all that
    // padding.
    mallopt(M_MXFAST, 0);
}

Invocation parse(CLI::App& app, void (*declare)(const Command&), int argc, const char* const* argv) {
    Invocation invocation;
    app.set_version_flag("--version", fmt::format("angara {}", version()), "Print the version and exit");
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(28);
    add_generate(app, invocation);
    declare({&app, &invocation});
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        if (app.count("--generate") > 0 && invocation.action) return invocation;
        std::ostringstream text;
        app.exit(request, text);
        return {[help = text.str()](Console&) { print(help); }};
    } catch (const CLI::ParseError& error) {
        refuse("{}; see `{} --help`", error.what(), full_name(chosen_command(app)));
    }
    if (!invocation.action) {
        refuse("name a command from `{} --help`\n\n{}", full_name(chosen_command(app)), app.help());
    }
    return invocation;
}

} // namespace

void Option::required() const { option->required(); }
void Option::excludes(const Option& other) const { option->excludes(other.option); }
void Option::needs(const Option& other) const { option->needs(other.option); }

void Option::replaces(const Option& other) const {
    option->excludes(other.option)->each([other](const std::string&) { other.option->required(false); });
}

Option Group::value(const std::string& names, const char* form, const char* help, const Setter& set) const {
    return {add_option(*command, names, help, set)->option_text(form)->group(heading)->take_all()};
}

Option Group::flag(const std::string& names, const char* help, const std::function<void()>& set) const {
    return {command->add_flag_callback(names, set, help)->option_text(" ")->group(heading)};
}

Command Command::add(const char* name, const char* help) const {
    // It would inherit its parent's footer.
    return {parser->add_subcommand(name, help)->footer(std::string{}), invocation};
}

Option Command::argument(const char* name, const char* help, const Setter& set) const {
    return {add_option(*parser, name, help, set)};
}

Option Command::arguments(const char* name, const char* help, const Setter& set) const {
    return {add_option(*parser, name, help, set)->expected(1, -1)->allow_extra_args()};
}

void Command::add_log_options(std::string heading) const {
    const Group options = group(std::move(heading));
    LogLevel& level = invocation->log_level;
    const Option verbose = options.value("--verbose", "0..4", "1: stages, 2: the cache, 3: kernel times, 4: launches",
                                         [&](Text text) { level = static_cast<LogLevel>(parse_integer(text, 0, 4)); });
    options.flag("--quiet,-q", "Show only warnings and errors", [&] { level = LogLevel::warning; }).excludes(verbose);
}

void Command::footer(const char* text) const { parser->footer(text); }

void Command::on_chosen(std::function<void(Console&)> action) const {
    parser->callback([chosen = invocation, run = std::move(action)] { chosen->action = run; });
}

void run_program(const char* name, const char* description, void (*declare)(const Command&), int argc,
                 const char* const* argv) {
    keep_freed_memory();
    Console console;
    try {
        exit_on_signals(console);
        CLI::App app{description, name};
        const Invocation invocation = parse(app, declare, argc, argv);
        console.set_level(invocation.log_level);
        invocation.action(console);
        console.exit(0);
    } catch (const Error& error) {
        console.exit(static_cast<int>(error.kind()), fmt::format("error: {}", error.what()));
    } catch (const std::bad_alloc&) {
        console.exit(static_cast<int>(ErrorKind::device), "error: out of memory; try a smaller image or scene");
    } catch (const std::exception& error) {
        const auto* system = dynamic_cast<const std::system_error*>(&error);
        if (system != nullptr && system->code() == std::errc::resource_unavailable_try_again)
            console.exit(static_cast<int>(ErrorKind::device),
                         "error: out of memory or threads; raise the process's limits");
        console.exit(static_cast<int>(ErrorKind::internal), fmt::format("error: internal error: {}", error.what()));
    }
}

} // namespace angara::cli
