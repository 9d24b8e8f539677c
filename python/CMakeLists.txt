# The package `angara`. pip builds it through pyproject.toml; `./dev` installs its tools in the build folder, and then
# python/ there can be imported as it is.
find_program(Python_EXECUTABLE python3 HINTS /usr/bin)
find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
    find_package(nanobind 3.1 CONFIG QUIET PATHS ${angara_BINARY_DIR}/python-tools/nanobind/cmake)
endif()
if(NOT nanobind_FOUND)
    if(SKBUILD)
        message(FATAL_ERROR "The package needs Python's headers; on Debian, install python3-dev")
    endif()
    return()
endif()

# In split mode, nanobind-backend holds all that depends on Python's version, so this one module serves 3.10 and later.
nanobind_add_module(angara_python BACKEND_MODULE nanobind_backend NB_DOMAIN angara NB_SUPPRESS_WARNINGS NOMINSIZE
    native/bind_arrangements.cpp native/bind_datasets.cpp native/bind_jobs.cpp native/bind_materials.cpp
    native/bind_refinement.cpp native/bind_rendering.cpp native/bind_reports.cpp native/bind_scenes.cpp
    native/bind_volumes.cpp native/module.cpp native/process.cpp native/records.cpp native/task.cpp native/values.cpp)
target_link_libraries(angara_python PRIVATE angara_static)
# It only converts arguments, and compiles in half the time so.
target_compile_options(angara_python PRIVATE $<$<CONFIG:Release>:-Og>)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/native/exports.map)
target_link_options(angara_python PRIVATE "LINKER:--version-script=${exports}")
set(package ${CMAKE_CURRENT_BINARY_DIR}/angara)
set_target_properties(angara_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} LINK_DEPENDS ${exports})
add_dependencies(angara_python angara_cli angara_reader)

# The programs lie beside the module, which is where the library looks for its reader.
set(programs angara_cli angara_reader angara_vdb)
if(TARGET angara_oiio)
    list(APPEND programs angara_oiio)
endif()
if(SKBUILD)
    install(TARGETS angara_python ${programs} DESTINATION angara COMPONENT python)
    return()
endif()

file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS angara/*.py angara/*.pyi angara/py.typed)
foreach(file ${sources} ${CMAKE_CURRENT_SOURCE_DIR}/angara/_usd
    ${angara_BINARY_DIR}/angara ${angara_BINARY_DIR}/angara-reader ${angara_BINARY_DIR}/angara-oiio.so
    ${angara_BINARY_DIR}/angara-vdb.so)
    cmake_path(GET file FILENAME name)
    file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/angara_command ${CMAKE_CURRENT_BINARY_DIR}/angara_command SYMBOLIC)
file(CREATE_LINK ${angara_SOURCE_DIR}/apps/blender/angara_blender ${CMAKE_CURRENT_BINARY_DIR}/angara_blender SYMBOLIC)
