# Lets FetchContent and add_subdirectory use this archive, which is built already.
include("${CMAKE_CURRENT_LIST_DIR}/lib/cmake/tickwell/tickwell-config.cmake")
