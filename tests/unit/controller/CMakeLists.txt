angara_test(controller SOURCES bvh_test.cpp contacts_test.cpp controller_test.cpp rebuilding_test.cpp LIBRARIES angara_controller TBB::tbb)
