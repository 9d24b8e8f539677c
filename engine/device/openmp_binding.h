#pragma once

namespace angara::engine {

/// OpenSubdiv loads GCC's OpenMP library. Under OMP_PROC_BIND or OMP_PLACES, that binds the thread that loads it to one
/// core, and every later thread would inherit this. So the calling thread gets back all of OpenMP's places.
void undo_openmp_binding();

} // namespace angara::engine
