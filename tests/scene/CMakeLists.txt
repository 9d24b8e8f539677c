angara_test(scene SOURCES own_light_test.cpp scene_test.cpp LIBRARIES angara_scene)
