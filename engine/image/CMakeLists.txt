find_package(OpenEXR 3 REQUIRED)
find_package(ZLIB REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)

angara_module(image
    SOURCES bitmap.cpp compare.cpp compare_average.cpp compare_layers.cpp compare_report.cpp
        decode.cpp develop.cpp exr.cpp image.cpp jpeg.cpp output.cpp pfm.cpp png.cpp tonemap.cpp view.cpp
    PUBLIC angara_base
    PRIVATE nlohmann_json::nlohmann_json OpenEXR::OpenEXR TBB::tbb ZLIB::ZLIB ${STB_LIBRARY})
