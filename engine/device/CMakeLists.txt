find_package(OpenCL REQUIRED)

set(kernel_root ${angara_SOURCE_DIR}/kernels)
set(kernel_table ${CMAKE_CURRENT_BINARY_DIR}/embedded_kernels.cpp)
set(embed_script ${angara_SOURCE_DIR}/cmake/embed_kernels.cmake)
file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS ${kernel_root}/*.cl ${kernel_root}/*.h)
add_custom_command(
    OUTPUT ${kernel_table}
    COMMAND ${CMAKE_COMMAND} -DROOT=${kernel_root} -DOUTPUT=${kernel_table} -P ${embed_script}
    DEPENDS ${kernel_files} ${embed_script}
    COMMENT "Embedding the kernels"
    VERBATIM)

angara_module(device
    SOURCES
        cache_file.cpp cache_folder.cpp compiler_process.cpp device.cpp device_query.cpp discovery.cpp driver_tbb.cpp
        drivers.cpp hardware.cpp host_memory.cpp key_lock.cpp opencl.cpp pocl_environment.cpp pocl_launch.cpp
        program.cpp program_cache.cpp program_source.cpp queue.cpp queue_statistics.cpp transfer_pool.cpp
        openmp_binding.cpp ${kernel_table}
    PUBLIC angara_base
    PRIVATE OpenCL::OpenCL nlohmann_json::nlohmann_json gomp ${CMAKE_DL_LIBS})
