angara_module(scene
    SOURCES scene.cpp shapes.cpp staging.cpp validate.cpp
    PUBLIC angara_image)
