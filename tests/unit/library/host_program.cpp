// A host of the library, for tests/python/install/test_guest.py: host_program prepared|unprepared SCENE IMAGE.
// It prints its environment after the render.

#include <cstdio>
#include <exception>
#include <string_view>

#include <unistd.h>

#include "angara/angara.h"

int main(int argc, char** argv) {
    if (argc != 4) return 2;
    if (argv[1] == std::string_view{"prepared"}) angara::prepare_environment();
    try {
        angara::Renderer renderer{{.devices = "cpu"}};
        const auto image = renderer.render(angara::Scene::load(argv[2]), {.width = 16, .height = 16, .samples = 4});
        if (!image) return 1;
        image->save(argv[3]);
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        return 1;
    }
    for (char** variable = environ; *variable != nullptr; ++variable) std::puts(*variable);
}
