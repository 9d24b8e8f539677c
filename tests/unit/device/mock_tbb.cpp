// Built as libtbb.so.12: a newer TBB than the system's, as Intel's runtime brings along.

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int TBB_runtime_interface_version() { return 99'999; }
extern "C" int function_of_newer_tbb() { return 99'999; }
