angara_module(light
    SOURCES cell_table.cpp cluster.cpp daylight.cpp emitters.cpp lights.cpp sky.cpp tree.cpp
        atmosphere.cpp lamp_patterns.cpp multiple_scattering.cpp single_scattering.cpp
    PUBLIC angara_scene
    PRIVATE TBB::tbb)
