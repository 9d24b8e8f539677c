// Commands and their options. CLI11 does the parsing, and stays behind this header because it is slow to compile.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "common/console.h"

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
class Option;
} // namespace CLI

namespace angara::cli {

using Text = std::string_view;
/// May throw an input error, which the parser prefixes with the option's name and value.
using Setter = std::function<void(Text)>;

struct Option {
    CLI::Option* option;

    void required() const;
    void excludes(const Option& other) const;
    void needs(const Option& other) const;
    /// It excludes `other`, which is then no longer required.
    void replaces(const Option& other) const;
};

/// Options under one heading of a command's help.
struct Group {
    CLI::App* command;
    std::string heading;

    /// Where the option is repeated, `set` gets each value in turn. `form` also decides what a shell completes: files
    /// for FILE, folders for DIR, and the words of "on|off".
    Option value(const std::string& names, const char* form, const char* help, const Setter& set) const;
    Option flag(const std::string& names, const char* help, const std::function<void()>& set) const;
};

/// What the arguments ask for.
struct Invocation {
    std::function<void(Console&)> action;
    LogLevel log_level = LogLevel::notice;
};

/// A program, or one of its commands.
struct Command {
    CLI::App* parser;
    Invocation* invocation;

    Command add(const char* name, const char* help) const;

    /// Returns the values for its options to set. Where the command is chosen, `run` gets them.
    template <typename Values>
    Values& runs(void (*run)(Values&, Console&)) const {
        const auto values = std::make_shared<Values>();
        on_chosen([values, run](Console& console) { run(*values, console); });
        return *values;
    }

    /// One positional argument, and any number of them.
    Option argument(const char* name, const char* help, const Setter& set) const;
    Option arguments(const char* name, const char* help, const Setter& set) const;
    Group group(std::string heading) const { return {parser, std::move(heading)}; }
    /// --verbose and --quiet.
    void add_log_options(std::string heading) const;
    /// Ends its help and its part of the manual page. Every command has examples there, each on an indented line.
    void footer(const char* text) const;

private:
    void on_chosen(std::function<void(Console&)> action) const;
};

/// All of a program's `main`: parses, runs the chosen command, reports what it throws, and exits with the status.
[[noreturn]] void run_program(const char* name, const char* description, void (*declare)(const Command&), int argc,
                              const char* const* argv);

} // namespace angara::cli
