find_package(JPEG REQUIRED)
find_package(OpenEXR 3 REQUIRED)
find_package(ZLIB REQUIRED)
find_library(B64_LIBRARY b64 REQUIRED)

angara_module(image
    SOURCES bitmap.cpp compare.cpp compare_average.cpp compare_layers.cpp compare_report.cpp composite.cpp
        decode.cpp develop.cpp exr.cpp image.cpp jpeg.cpp jpeg_decoder.cpp oiio.cpp output.cpp pfm.cpp png.cpp
        bitmap_use.cpp cube_map.cpp exr_color.cpp float_bitmap.cpp ocio.cpp
        mip_level.cpp raw_bitmap.cpp shadow_fade.cpp shrink.cpp stb.cpp tonemap.cpp udim.cpp view.cpp
    PUBLIC angara_base
    PRIVATE JPEG::JPEG nlohmann_json::nlohmann_json OpenEXR::OpenEXR TBB::tbb ZLIB::ZLIB ${B64_LIBRARY})

# These let loops with selections and square roots become vector instructions, and change no value.
set_source_files_properties(develop.cpp tonemap.cpp PROPERTIES
    COMPILE_OPTIONS "-ftree-vectorize;-fno-math-errno;-fno-trapping-math")

# stb copies a PNG's empty first chunk of data to a null pointer. These make that harmless.
set_source_files_properties(stb.cpp PROPERTIES
    COMPILE_OPTIONS "-fno-delete-null-pointer-checks;-fno-sanitize=nonnull-attribute")
