# The threaded tests of the scheduler and the cache, with the code under test built again for ThreadSanitizer. They use
# no driver, whose threads it could not follow.

include(CheckSourceCompiles)
block(PROPAGATE ANGARA_HAS_THREAD_SANITIZER)
    set(CMAKE_REQUIRED_FLAGS -fsanitize=thread)
    check_source_compiles(CXX "int main() {}" ANGARA_HAS_THREAD_SANITIZER)
endblock()
# It cannot be combined with another sanitizer.
if(NOT ANGARA_HAS_THREAD_SANITIZER OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    message(STATUS "Leaving out the ThreadSanitizer tests")
    return()
endif()

set(sources
    base/file.cpp base/file_lock.cpp base/log.cpp device/cache_file.cpp device/cache_folder.cpp device/key_lock.cpp
    device/program_cache.cpp render/scheduler.cpp)
list(TRANSFORM sources PREPEND ${angara_SOURCE_DIR}/engine/)
add_executable(test_races cache_threads_test.cpp ../render/threads_test.cpp ${sources})
target_link_libraries(test_races PRIVATE angara_test_main)
target_compile_options(test_races PRIVATE -fsanitize=thread -O0 -g1)
target_link_options(test_races PRIVATE -fsanitize=thread)
# Each of its sources is listed once already, and would be linted twice.
set_target_properties(test_races PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# GCC 12's ThreadSanitizer cannot start where Linux randomises addresses by more than 28 bits.
execute_process(COMMAND setarch -R true RESULT_VARIABLE setarch_failed OUTPUT_QUIET ERROR_QUIET)
if(NOT setarch_failed)
    set(launcher setarch -R)
endif()
add_test(NAME races COMMAND ${launcher} $<TARGET_FILE:test_races>)
set_tests_properties(races PROPERTIES TIMEOUT 1200 SKIP_REGULAR_EXPRESSION "unexpected memory mapping")
