angara_module(denoise
    SOURCES alpha.cpp channels.cpp glass.cpp light_passes.cpp light_split.cpp oidn.cpp peaks.cpp pipeline.cpp
        regression.cpp share_filter.cpp tile_filter.cpp tiling.cpp tuning.cpp
    PUBLIC angara_device angara_image TBB::tbb
    PRIVATE ${CMAKE_DL_LIBS})
