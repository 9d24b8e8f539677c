#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>

#include "angara/environment.h"

int main(int argc, char** argv) {
    angara::prepare_environment();
    return Catch::Session{}.run(argc, argv);
}
