# OpenSubdiv's own CMake files name static libraries that Debian leaves out, and its half for GPUs.
find_library(OPENSUBDIV_LIBRARY osdCPU REQUIRED)
angara_module(refine
    SOURCES displace.cpp from_polygons.cpp from_triangles.cpp polygon_surface.cpp refine.cpp split.cpp subdivide.cpp
    PUBLIC angara_scene
    PRIVATE angara_inputmap TBB::tbb ${OPENSUBDIV_LIBRARY})
