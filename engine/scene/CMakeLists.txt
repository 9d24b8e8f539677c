angara_module(scene
    SOURCES scene.cpp validate.cpp
    PUBLIC angara_image)
