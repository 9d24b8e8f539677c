angara_module(film SOURCES film.cpp PUBLIC angara_image PRIVATE TBB::tbb)
