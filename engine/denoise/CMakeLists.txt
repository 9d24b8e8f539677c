angara_module(denoise
    SOURCES channels.cpp oidn.cpp regression.cpp tile_filter.cpp tuning.cpp
    PUBLIC angara_device angara_image
    PRIVATE ${CMAKE_DL_LIBS})
