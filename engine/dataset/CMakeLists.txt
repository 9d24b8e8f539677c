# Training data: views, their files, and the lists of them.
angara_module(dataset
    SOURCES
        choices.cpp dataset.cpp documents.cpp folder.cpp instances.cpp lighting.cpp orbit.cpp pinhole.cpp poses.cpp
        option_checks.cpp regions.cpp shard_lock.cpp view_images.cpp view_stage.cpp
    PUBLIC angara_session
    PRIVATE nlohmann_json::nlohmann_json TBB::tbb)
