add_executable(make_bsdf_tables make_bsdf_tables.cpp)
target_link_libraries(make_bsdf_tables PRIVATE angara_base TBB::tbb)
