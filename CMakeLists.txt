cmake_minimum_required(VERSION 3.22)
project(kiseki VERSION 0.1.0 LANGUAGES C DESCRIPTION "A Vulkan GPU-compute trail renderer")

option(KISEKI_BUILD_IO "Build kiseki-io: scene files, tables and images" ${PROJECT_IS_TOP_LEVEL})
option(KISEKI_BUILD_APP "Build the kiseki program" ${PROJECT_IS_TOP_LEVEL})
option(KISEKI_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(KISEKI_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Compile.cmake)
include(cmake/Shaders.cmake)
include(cmake/Vulkan.cmake)

add_subdirectory(src)
if(KISEKI_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
