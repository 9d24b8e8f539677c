angara_module(inputmap
    SOURCES evaluate.cpp mesh_graph.cpp program.cpp
    PUBLIC angara_scene angara_textures)
