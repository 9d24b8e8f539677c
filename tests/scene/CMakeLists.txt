angara_test(scene SOURCES scene_test.cpp LIBRARIES angara_scene)
