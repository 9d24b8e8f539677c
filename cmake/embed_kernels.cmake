# cmake -DROOT=kernels -DOUTPUT=table.cpp -P embed_kernels.cmake
# Writes the table that engine/device/embedded_kernels.h declares.

file(GLOB_RECURSE paths RELATIVE ${ROOT} ${ROOT}/*.cl ${ROOT}/*.h)
list(SORT paths)

set(rows "")
foreach(path IN LISTS paths)
    file(READ ${ROOT}/${path} text)
    string(APPEND rows "{\"${path}\", R\"angara_kernel(${text})angara_kernel\"},\n")
endforeach()

file(WRITE ${OUTPUT} "// Made by cmake/embed_kernels.cmake.
#include \"device/embedded_kernels.h\"

namespace angara::engine {

static const EmbeddedKernel table[] = {
${rows}};

std::span<const EmbeddedKernel> embedded_kernels() { return table; }

} // namespace angara::engine
")
