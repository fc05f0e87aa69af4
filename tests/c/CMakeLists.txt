# Tests of the installed C library.
cmake_minimum_required(VERSION 3.16)
project(ignatius_tests LANGUAGES C)

find_package(ignatius REQUIRED)
find_package(Threads REQUIRED)

add_executable(answers answers.c)
target_link_libraries(answers ignatius::ignatius Threads::Threads m)

# The linker sends the static library's calls of the allocator through the test's counters.
add_executable(allocations allocations.c)
target_link_libraries(allocations ignatius::static)
target_link_options(allocations PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign)
