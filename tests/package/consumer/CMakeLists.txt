cmake_minimum_required(VERSION 3.22)
project(consumer C)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(kiseki GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(kiseki)
else()
  find_package(kiseki 0.1 REQUIRED)
endif()

add_executable(with-loader main.c)
target_link_libraries(with-loader PRIVATE kiseki::kiseki vulkan)

add_executable(with-volk main.c)
target_compile_definitions(with-volk PRIVATE WITH_VOLK)
target_link_libraries(with-volk PRIVATE kiseki::kiseki ${CMAKE_DL_LIBS})
