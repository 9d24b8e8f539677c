angara_test(scene SOURCES own_light_test.cpp scene_test.cpp LIBRARIES angara_scene)
angara_test(staging SOURCES staging_test.cpp LIBRARIES angara_scene)
