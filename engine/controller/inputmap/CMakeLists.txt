angara_module(inputmap
    SOURCES bake.cpp evaluate.cpp graphs.cpp steps.cpp
    PUBLIC angara_textures
    PRIVATE TBB::tbb)
