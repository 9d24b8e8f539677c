angara_module(guiding
    SOURCES distributions.cpp learner.cpp region_tree.cpp schedule.cpp survey.cpp
    PUBLIC angara_controller
    PRIVATE TBB::tbb)
