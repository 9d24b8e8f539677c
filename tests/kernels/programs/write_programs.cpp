// write_programs SCENE FOLDER
//
// Writes NAME.cl and NAME.flags, as a driver other than NVIDIA's gets them, for every fixed program, and for those that
// the scene needs when it has motion blur.

#include <cstdio>

#include "base/file.h"
#include "controller/compiled_scene.h"
#include "controller/scene_controller.h"
#include "device/program.h"
#include "film/aovs.h"
#include "import/import.h"
#include "render/programs.h"

namespace {

using namespace angara::engine;

void write_programs(const std::vector<ProgramSource>& programs, const std::filesystem::path& folder) {
    for (const ProgramSource& program : programs) {
        write_file_atomically(folder / (program.name + ".cl"), program.text);
        write_file_atomically(folder / (program.name + ".flags"), build_flags({}, program));
    }
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    try {
        CompiledScene scene = *SceneController{}.compile(import_scene(argv[1], {}).scene);
        scene.has_blur = true;
        write_programs(fixed_programs(), argv[2]);
        write_programs(frame_programs(scene, {}, {scene, {}}, false), argv[2]);
        return 0;
    } catch (const std::exception& error) {
        std::puts(error.what());
        return 1;
    }
}
