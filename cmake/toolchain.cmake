# Compiler settings for every target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    endif()
    # -O3 compiles a third longer and gains nothing: the hot loops are on the device.
    set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
    find_program(CCACHE_PROGRAM ccache)
    if(CCACHE_PROGRAM)
        set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE_PROGRAM})
    endif()
else()
    # Whatever the other project prefers: a version script says what the library shows.
    set(CMAKE_CXX_VISIBILITY_PRESET default)
endif()

# Without contraction, a scene compiles to the same bits whatever processor the build targets.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(ANGARA_WARNINGS_AS_ERRORS)
    add_compile_options(-Werror)
endif()
