find_package(JPEG REQUIRED)
find_package(OpenEXR 3 REQUIRED)
find_package(ZLIB REQUIRED)

angara_module(image
    SOURCES bitmap.cpp compare.cpp compare_average.cpp compare_layers.cpp compare_report.cpp composite.cpp
        decode.cpp develop.cpp exr.cpp image.cpp jpeg.cpp jpeg_decoder.cpp oiio.cpp output.cpp pfm.cpp png.cpp
        raw_bitmap.cpp shadow.cpp shadow_fade.cpp shrink.cpp stb.cpp tonemap.cpp view.cpp
    PUBLIC angara_base
    PRIVATE JPEG::JPEG nlohmann_json::nlohmann_json OpenEXR::OpenEXR TBB::tbb ZLIB::ZLIB ${CMAKE_DL_LIBS})

# These let loops with selections and square roots become vector instructions, and change no value.
set_source_files_properties(develop.cpp tonemap.cpp PROPERTIES
    COMPILE_OPTIONS "-ftree-vectorize;-fno-math-errno;-fno-trapping-math")

# stb copies a PNG's empty first chunk of data to a null pointer. These make that harmless.
set_source_files_properties(stb.cpp PROPERTIES
    COMPILE_OPTIONS "-fno-delete-null-pointer-checks;-fno-sanitize=nonnull-attribute")

# The module that reads TIFF, DDS, WebP and more. Programs look for it beside themselves, and work without it.
find_package(PkgConfig)
if(PkgConfig_FOUND)
    pkg_check_modules(OIIO IMPORTED_TARGET OpenImageIO libwebp)
endif()
if(OIIO_FOUND)
    add_library(angara_oiio MODULE oiio/module.cpp)
    target_include_directories(angara_oiio PRIVATE ${angara_SOURCE_DIR}/engine)
    target_link_libraries(angara_oiio PRIVATE glm::glm PkgConfig::OIIO)
    set_target_properties(angara_oiio PROPERTIES
        PREFIX "" OUTPUT_NAME angara-oiio LIBRARY_OUTPUT_DIRECTORY ${angara_BINARY_DIR})
    add_dependencies(angara_image angara_oiio)
else()
    message(NOTICE "Without OpenImageIO and libwebp, Angara will not read TIFF, tx, DDS or WebP, nor write TIFF.")
endif()
