find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8cpp/utf8.h REQUIRED)

angara_module(base
    SOURCES child_process.cpp fields.cpp file.cpp file_lock.cpp hash.cpp isolated.cpp log.cpp printable.cpp text.cpp wire.cpp
        file_claims.cpp file_probe.cpp first_error.cpp free_memory.cpp job_lock.cpp
    PUBLIC fmt::fmt glm::glm Threads::Threads
    PRIVATE ${XXHASH_LIBRARY} ${CMAKE_DL_LIBS})
target_include_directories(angara_base SYSTEM PUBLIC ${UTFCPP_INCLUDE_DIR})
set_source_files_properties(isolated.cpp PROPERTIES COMPILE_DEFINITIONS ANGARA_VERSION="${angara_VERSION}")
