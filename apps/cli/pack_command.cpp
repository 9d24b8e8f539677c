#include "angara/pack.h"
#include "cli/commands.h"
#include "common/options.h"
#include "common/values.h"

namespace angara::cli {
namespace {

struct PackCommand {
    std::filesystem::path scene, output;
    LoadOptions options;
};

void run(PackCommand& command, Console& console) {
    console.attach(command.options);
    pack(command.scene, command.output, command.options);
}

} // namespace

void add_pack(const Command& program) {
    const Command command = program.add("pack", "Put a scene and all the files that it needs into one archive");
    PackCommand& pack = command.runs<PackCommand>(run);
    command.argument("SCENE", "A model or a scene file", [&](Text text) { pack.scene = parse_path(text); }).required();
    command.group("Output")
        .value("-o,--output", "FILE", "The archive; its name ends in .angara",
               [&](Text text) { pack.output = parse_path(text); })
        .required();
    command.add_log_options("Output");
    add_import_options(command.group("Input"), pack.options);
    add_variant_option(command.group("Input"), pack.options);
    command.footer("Examples:\n"
                   "  angara pack room.json -o room.angara\n"
                   "  angara pack part.stl --up z --scale 0.001 -o part.angara");
}

} // namespace angara::cli
