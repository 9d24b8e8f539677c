#include "cli/commands.h"
#include "common/options.h"
#include "common/values.h"
#include "session/info.h"

namespace angara::cli {
namespace {

struct InfoCommand {
    std::filesystem::path scene;
    engine::ImportOptions import_options;
    engine::Overrides overrides;
    bool json = false, in_full = false;
};

void run(InfoCommand& command, Console& console) {
    command.import_options.log = console.log();
    const engine::SceneInfo info = inspect_scene(command.scene, command.import_options, command.overrides);
    print(command.json ? info_json(info) : format_info(info, command.in_full));
}

} // namespace

void add_info(const Command& program) {
    const Command command = program.add("info", "Say what a scene holds, and the memory that it needs");
    InfoCommand& info = command.runs<InfoCommand>(run);
    command.argument("SCENE", "A model or a scene file", [&](Text text) { info.scene = parse_path(text); }).required();
    const Group report = command.group("Report");
    report.flag("--json", "As JSON", [&] { info.json = true; });
    report.flag("--all", "Do not cut long lists short", [&] { info.in_full = true; });
    add_setting_option(report, "size", info.overrides.settings, "The picture to count memory for");
    command.add_log_options("Report");
    add_scene_options(command.group("Light and input"), info.overrides.sky, info.import_options);
    command.footer("Examples:\n"
                   "  angara info model.glb\n"
                   "  angara info room.json --size 3840x2160 --json");
}

} // namespace angara::cli
