#include "cli/commands.h"
#include "cli/info_formats.h"
#include "common/options.h"
#include "common/values.h"

namespace angara::cli {
namespace {

struct InfoCommand {
    std::filesystem::path file;
    SceneOptions scene;
    bool json = false, in_full = false;
};

void run(InfoCommand& command, Console& console) {
    console.attach(command.scene.load);
    const auto [scene, settings] = command.scene.read(command.file);
    const SceneSummary info = inspect(scene, settings, console.log(), console.level());
    if (command.json) return print_info_json(info, settings);
    print(format_info(info, settings, command.in_full));
}

} // namespace

void add_info(const Command& program) {
    const Command command = program.add("info", "Say what a scene holds, and the memory that it needs");
    InfoCommand& info = command.runs<InfoCommand>(run);
    command.argument("SCENE", "A model or a scene file", [&](Text text) { info.file = parse_path(text); }).required();
    const Group report = command.group("Report");
    report.flag("--json", "As JSON", [&] { info.json = true; });
    report.flag("--all", "Do not cut long lists short", [&] { info.in_full = true; });
    add_setting_option(report, "size", info.scene.settings, "The picture to count memory for");
    command.add_log_options("Report");
    add_scene_options(command.group("Light and input"), info.scene);
    add_variant_option(command.group("Light and input"), info.scene.load);
    command.footer("Examples:\n"
                   "  angara info model.glb\n"
                   "  angara info room.json --size 3840x2160 --json");
}

} // namespace angara::cli
