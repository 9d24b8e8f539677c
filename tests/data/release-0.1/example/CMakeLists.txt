cmake_minimum_required(VERSION 3.25)
project(still_life LANGUAGES CXX)

if(NOT TARGET angara::angara)
    find_package(angara 0.1 REQUIRED)
endif()

add_executable(still_life still_life.cpp)
target_link_libraries(still_life PRIVATE angara::angara)
