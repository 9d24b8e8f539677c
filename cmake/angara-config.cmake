# For find_package(angara). It gives angara::angara, and needs no other package.
include(${CMAKE_CURRENT_LIST_DIR}/angara-targets.cmake)
