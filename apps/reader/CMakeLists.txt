# angara-reader, which the library starts. Nothing outside this folder links Assimp, OpenImageIO or OpenVDB.
find_package(assimp REQUIRED)

add_library(angara_reader_server STATIC serve.cpp)
target_include_directories(angara_reader_server PUBLIC ${angara_SOURCE_DIR}/apps)
target_link_libraries(angara_reader_server PUBLIC angara_base)

add_executable(angara_reader main.cpp assimp/looks.cpp)
target_link_libraries(angara_reader PRIVATE angara_reader_server angara_import angara_device assimp::assimp
    ${CMAKE_DL_LIBS})
# It starts often, and needs few of the engine's libraries.
target_link_options(angara_reader PRIVATE LINKER:--as-needed)
set_target_properties(angara_reader PROPERTIES OUTPUT_NAME angara-reader RUNTIME_OUTPUT_DIRECTORY ${angara_BINARY_DIR})
add_dependencies(angara_library angara_reader)

# The module that reads .vdb and .nvdb. The reader loads it on first need.
find_library(OPENVDB_LIBRARY openvdb REQUIRED)
find_library(BLOSC_LIBRARY blosc REQUIRED)
find_package(Imath REQUIRED)
find_package(ZLIB REQUIRED)
add_library(angara_vdb MODULE vdb/module.cpp vdb/nanovdb.cpp vdb/openvdb.cpp)
target_include_directories(angara_vdb PRIVATE ${angara_SOURCE_DIR}/engine ${angara_SOURCE_DIR}/apps)
target_link_libraries(angara_vdb PRIVATE glm::glm Imath::Imath TBB::tbb ZLIB::ZLIB ${OPENVDB_LIBRARY} ${BLOSC_LIBRARY})
set_target_properties(angara_vdb PROPERTIES
    PREFIX "" OUTPUT_NAME angara-vdb LIBRARY_OUTPUT_DIRECTORY ${angara_BINARY_DIR})
add_dependencies(angara_reader angara_vdb)

# The module that reads TIFF, DDS, WebP and more. The reader loads it on first need, and works without it.
find_package(PkgConfig)
if(PkgConfig_FOUND)
    pkg_check_modules(OIIO IMPORTED_TARGET OpenImageIO libwebp)
    pkg_check_modules(OCIO IMPORTED_TARGET OpenColorIO>=2.1)
endif()
if(OIIO_FOUND)
    add_library(angara_oiio MODULE oiio/module.cpp)
    target_include_directories(angara_oiio PRIVATE ${angara_SOURCE_DIR}/engine ${angara_SOURCE_DIR}/apps)
    target_link_libraries(angara_oiio PRIVATE glm::glm PkgConfig::OIIO)
    set_target_properties(angara_oiio PROPERTIES
        PREFIX "" OUTPUT_NAME angara-oiio LIBRARY_OUTPUT_DIRECTORY ${angara_BINARY_DIR})
    add_dependencies(angara_reader angara_oiio)
    if(OCIO_FOUND)
        target_sources(angara_oiio PRIVATE oiio/ocio.cpp)
        target_link_libraries(angara_oiio PRIVATE PkgConfig::OCIO)
    else()
        message(NOTICE "Without OpenColorIO, Angara will not take --ocio.")
    endif()
else()
    message(NOTICE "Without OpenImageIO and libwebp, Angara will not read TIFF, tx, DDS or WebP, nor write TIFF.")
endif()
