# Builds the C library with cargo, and installs it with its header and its pkg-config and CMake files.
#
#   cmake -S crates/ignatius-c -B build && cmake --build build && cmake --install build --prefix PREFIX
#
# cargo-c does most of this, but writes no CMake package.
cmake_minimum_required(VERSION 3.16)

file(STRINGS ../../Cargo.toml version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(ignatius VERSION ${version} LANGUAGES C
    DESCRIPTION "Exact least-time routes on weighted grids")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/../../Cargo.toml")

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
if(CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "This builds for the machine that it runs on. For another, see docs/c.md.")
endif()
find_program(CARGO cargo HINTS "$ENV{HOME}/.cargo/bin")
find_program(RUSTC rustc HINTS "$ENV{HOME}/.cargo/bin")
if(NOT CARGO OR NOT RUSTC)
    message(FATAL_ERROR "Ignatius is written in Rust, and needs cargo and rustc to build.")
endif()

# The system's libraries that Rust's standard library needs, which a static link must name.
file(WRITE "${PROJECT_BINARY_DIR}/empty.rs" "")
execute_process(
    COMMAND "${RUSTC}" --crate-type staticlib --print native-static-libs=system-libraries.txt empty.rs
    WORKING_DIRECTORY "${PROJECT_BINARY_DIR}" RESULT_VARIABLE failed ERROR_VARIABLE complaint)
if(failed)
    message(FATAL_ERROR "rustc could not list the system's libraries: ${complaint}")
endif()
file(STRINGS "${PROJECT_BINARY_DIR}/system-libraries.txt" system_flags)
string(REPLACE " " ";" system_libraries "${system_flags}")
# On Windows, the program chooses its own C runtime.
list(FILTER system_libraries EXCLUDE REGEX "msvcrt|libcmt")

# cargo calls the shared library `built_name`. Programs load it as `shared_name`, which has the part of the
# version that a change of the binary interface raises.
set(abi ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set(shared_dir ${CMAKE_INSTALL_LIBDIR})
set(static_name libignatius_c.a)
if(WIN32)
    set(built_name ignatius_c.dll)
    set(shared_name ${built_name})
    set(shared_dir ${CMAKE_INSTALL_BINDIR})
    if(MSVC)
        set(import_name ignatius_c.dll.lib)
        set(static_name ignatius_c.lib)
    else()
        set(import_name libignatius_c.dll.a)
    endif()
elseif(APPLE)
    set(built_name libignatius_c.dylib)
    set(shared_name libignatius_c.${abi}.dylib)
    set(soname @rpath/${shared_name})
    set(name_flag -Clink-arg=-Wl,-install_name,${soname})
else()
    set(built_name libignatius_c.so)
    set(shared_name ${built_name}.${abi})
    set(soname ${shared_name})
    set(name_flag -Clink-arg=-Wl,-soname,${soname})
endif()

# Always optimised: a debug build of the searches is up to hundreds of times slower.
set(built "${PROJECT_BINARY_DIR}/cargo/release")
add_custom_target(library ALL
    COMMAND "${CARGO}" rustc --release --locked --lib --target-dir "${PROJECT_BINARY_DIR}/cargo" -- ${name_flag}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" USES_TERMINAL VERBATIM)

install(FILES include/ignatius.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES csharp/Ignatius.cs DESTINATION ${CMAKE_INSTALL_DATADIR}/ignatius)
install(FILES "${built}/${static_name}" DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(PROGRAMS "${built}/${built_name}" DESTINATION ${shared_dir} RENAME ${shared_name})
if(WIN32)
    install(FILES "${built}/${import_name}" DESTINATION ${CMAKE_INSTALL_LIBDIR})
else()
    file(CREATE_LINK ${shared_name} "${PROJECT_BINARY_DIR}/${built_name}" SYMBOLIC)
    install(FILES "${PROJECT_BINARY_DIR}/${built_name}" DESTINATION ${shared_dir})
endif()

# These files find the prefix from their own place, so the installed tree can be moved.
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ignatius)
configure_package_config_file(cmake/ignatius-config.cmake.in ignatius-config.cmake
    INSTALL_DESTINATION ${package_dir} NO_SET_AND_CHECK_MACRO
    PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR shared_dir)
write_basic_package_version_file(ignatius-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/ignatius-config.cmake" "${PROJECT_BINARY_DIR}/ignatius-config-version.cmake"
    DESTINATION ${package_dir})

file(RELATIVE_PATH way_to_headers "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/ignatius.pc.in ignatius.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/ignatius.pc" DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
