angara_module(film
    SOURCES adaptive.cpp aovs.cpp checkpoint.cpp checkpoint_file.cpp cryptomatte.cpp film.cpp header.cpp
        range.cpp reshape.cpp resolve.cpp
    PUBLIC angara_controller angara_image
    PRIVATE nlohmann_json::nlohmann_json TBB::tbb)
