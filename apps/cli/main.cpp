#include "angara/environment.h"
#include "cli/commands.h"

namespace angara::cli {
namespace {

void add_commands(const Command& program) {
    add_render(program);
    add_info(program);
    add_view(program);
    add_pack(program);
    add_merge(program);
    add_denoise(program);
    add_compare(program);
    add_average(program);
    add_dataset(program);
    add_bench(program);
    add_devices(program);
    add_cache(program);
    program.footer("Each command has a --help of its own. Examples:\n"
                   "  angara render model.glb -o model.png\n"
                   "  angara info model.glb\n"
                   "  angara devices");
}

} // namespace
} // namespace angara::cli

int main(int argc, char** argv) {
    angara::prepare_environment();
    if (argc > 1 && argv[1] == std::string_view{"view"}) angara::cli::become_viewer({argv + 2, argv + argc});
    angara::cli::run_program("angara", "Angara, a path tracer for every OpenCL device in a machine",
                             angara::cli::add_commands, argc, argv);
}
