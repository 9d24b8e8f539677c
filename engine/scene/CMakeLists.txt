angara_module(scene
    SOURCES scene.cpp staging.cpp validate.cpp
    PUBLIC angara_image)
