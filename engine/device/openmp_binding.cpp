#include "device/openmp_binding.h"

#include <vector>

#include <sched.h>

// Only GCC comes with the header that declares these.
extern "C" {
int omp_get_proc_bind();
int omp_get_num_places();
int omp_get_place_num_procs(int place);
void omp_get_place_proc_ids(int place, int* ids);
}

namespace angara::engine {

void undo_openmp_binding() {
    if (omp_get_proc_bind() == 0) return;
    cpu_set_t cores;
    CPU_ZERO(&cores);
    for (int place = 0; place < omp_get_num_places(); ++place) {
        std::vector<int> ids(omp_get_place_num_procs(place));
        omp_get_place_proc_ids(place, ids.data());
        for (const int id : ids) CPU_SET(id, &cores);
    }
    ::sched_setaffinity(0, sizeof cores, &cores);
}

} // namespace angara::engine
