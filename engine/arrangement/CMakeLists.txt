# Random scenes for training data.
find_package(Qhull REQUIRED)
angara_module(arrangement
    SOURCES
        arranger.cpp backdrop.cpp body.cpp catalogue.cpp convex.cpp convex_hull.cpp input_files.cpp layout.cpp
        materials.cpp model.cpp obstacles.cpp options.cpp patterns.cpp random_light.cpp reading.cpp room.cpp shapes.cpp sizes.cpp
        stable_poses.cpp viewpoint.cpp
    PUBLIC angara_dataset
    PRIVATE Qhull::qhull_r TBB::tbb)
