angara_module(scene
    SOURCES pose.cpp rig.cpp scene.cpp shapes.cpp staging.cpp validate.cpp variants.cpp
    PUBLIC angara_image)
