find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8cpp/utf8.h REQUIRED)

angara_module(base
    SOURCES child_process.cpp fields.cpp file.cpp file_lock.cpp hash.cpp isolated.cpp log.cpp printable.cpp text.cpp
    PUBLIC fmt::fmt glm::glm Threads::Threads
    PRIVATE ${XXHASH_LIBRARY})
target_include_directories(angara_base SYSTEM PUBLIC ${UTFCPP_INCLUDE_DIR})
