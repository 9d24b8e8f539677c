angara_test(library SOURCES library_test.cpp library_edit_test.cpp library_model_test.cpp library_save_test.cpp
    LIBRARIES angara::angara)
set_tests_properties(library PROPERTIES ENVIRONMENT "ANGARA_PROGRAM=$<TARGET_FILE:angara_cli>;ANGARA_CACHE_DIR=${kernel_cache}")

add_executable(host_program host_program.cpp)
target_link_libraries(host_program PRIVATE angara::angara)

angara_test(jobs SOURCES dataset_test.cpp job_safety_test.cpp jobs_test.cpp session_test.cpp staging_test.cpp
    LIBRARIES angara::angara)
add_dependencies(test_jobs mock_oidn)
set_tests_properties(jobs PROPERTIES
    ENVIRONMENT "ANGARA_CACHE_DIR=${kernel_cache};ANGARA_OIDN_LIBRARY=$<TARGET_FILE:mock_oidn>;MOCK_OIDN_FAILS=1")
