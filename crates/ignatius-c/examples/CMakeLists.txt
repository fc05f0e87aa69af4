# Builds the tour against the installed library:
#
#   cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && build/tour-c
cmake_minimum_required(VERSION 3.16)
project(tour LANGUAGES C CXX)

find_package(ignatius REQUIRED)

add_executable(tour-c tour.c)
target_link_libraries(tour-c ignatius::ignatius)

add_executable(tour-cpp tour.cpp)
target_compile_features(tour-cpp PRIVATE cxx_std_17)
target_link_libraries(tour-cpp ignatius::static)

enable_testing()
add_test(NAME c COMMAND tour-c)
add_test(NAME cpp COMMAND tour-cpp)
