angara_module(scene
    SOURCES
        hull.cpp motion.cpp paths.cpp pose.cpp rig.cpp scene.cpp shapes.cpp staging.cpp
        turntable.cpp validate.cpp variants.cpp
    PUBLIC angara_image)
