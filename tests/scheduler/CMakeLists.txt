angara_test(scheduler SOURCES scheduler_test.cpp simulation.cpp threads_test.cpp LIBRARIES angara_scheduler)
set_source_files_properties(simulation.cpp PROPERTIES COMPILE_OPTIONS -O2)
