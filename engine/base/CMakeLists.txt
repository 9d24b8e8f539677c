find_library(XXHASH_LIBRARY xxhash REQUIRED)

angara_module(base
    SOURCES child_process.cpp fields.cpp file.cpp file_lock.cpp hash.cpp isolated.cpp log.cpp printable.cpp text.cpp
    PUBLIC fmt::fmt glm::glm Threads::Threads
    PRIVATE ${XXHASH_LIBRARY})
