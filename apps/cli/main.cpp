#include <new>

#include "angara/error.h"
#include "arguments.h"
#include "signals.h"

int main(int argc, char** argv) {
    using namespace angara;
    cli::Console console;
    try {
        cli::exit_on_signals(console);
        const cli::Invocation invocation = cli::parse_arguments(argc, argv);
        console.set_level(invocation.log_level);
        std::visit([&](const auto& command) { cli::run(command, console); }, invocation.command);
        console.exit(0);
    } catch (const Error& error) {
        console.exit(static_cast<int>(error.kind()), fmt::format("error: {}", error.what()));
    } catch (const std::bad_alloc&) {
        console.exit(static_cast<int>(ErrorKind::device), "error: out of memory; try a smaller image or scene");
    } catch (const std::exception& error) {
        console.exit(static_cast<int>(ErrorKind::internal), fmt::format("error: internal error: {}", error.what()));
    }
}
