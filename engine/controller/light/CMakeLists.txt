angara_module(light
    SOURCES cell_table.cpp cluster.cpp daylight.cpp emitters.cpp lights.cpp sky.cpp tree.cpp
    PUBLIC angara_image
    PRIVATE TBB::tbb)
