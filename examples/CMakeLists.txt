# Each example is a project of its own that finds the installed package. Here they are built with
# the library, whose targets already exist, so the package that they find is an empty one.
set(kiseki_DIR ${CMAKE_CURRENT_BINARY_DIR})
file(CONFIGURE OUTPUT kiseki-config.cmake CONTENT "")

set(examples minimal)
find_package(Vulkan QUIET)
find_package(glfw3 QUIET)
if(Vulkan_FOUND AND glfw3_FOUND)
  list(APPEND examples embed effects)
endif()
find_library(CHIPMUNK_LIBRARY chipmunk)
if(CHIPMUNK_LIBRARY)
  list(APPEND examples chipmunk)
endif()

foreach(name IN LISTS examples)
  add_subdirectory(${name})
  kiseki_compile(${name}-example)
endforeach()
