# Lets FetchContent and add_subdirectory build the library for C and C++. That needs Cargo, which runs
# while CMake configures. The targets are tickwell::tickwell, which is static, and tickwell::shared.
cmake_minimum_required(VERSION 3.19)
project(tickwell NONE)

find_program(TICKWELL_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
set(prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")
set(command "${TICKWELL_CARGO}" xtask c --prefix "${prefix}")
if(CMAKE_CROSSCOMPILING AND MINGW)
  list(APPEND command --mingw)
elseif(CMAKE_CROSSCOMPILING OR MSVC)
  message(FATAL_ERROR "Tickwell builds for this machine's Linux or macOS, and for MinGW.")
endif()
if(NOT DEFINED ENV{CARGO_TARGET_DIR})
  list(PREPEND command "${CMAKE_COMMAND}" -E env "CARGO_TARGET_DIR=${CMAKE_CURRENT_BINARY_DIR}/target")
endif()
execute_process(COMMAND ${command} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMAND_ERROR_IS_FATAL ANY)
include("${prefix}/lib/cmake/tickwell/tickwell-config.cmake")
