angara_test(render SOURCES plane_duty_test.cpp renderer_test.cpp LIBRARIES angara_render angara_test_device)
angara_test(motion SOURCES blur_test.cpp vectors_test.cpp LIBRARIES angara_render angara_test_device)
angara_test(scheduler SOURCES scheduler_test.cpp simulation.cpp threads_test.cpp LIBRARIES angara_scheduler)
set_source_files_properties(simulation.cpp PROPERTIES COMPILE_OPTIONS -O2)
