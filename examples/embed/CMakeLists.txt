cmake_minimum_required(VERSION 3.22)
project(embed-example C)

find_package(kiseki REQUIRED COMPONENTS io) # io only saves the picture when there is no window
find_package(Vulkan REQUIRED)
find_package(glfw3 3.3 REQUIRED)

add_executable(embed-example main.c trails.c world.c engine/cubes.c engine/device.c engine/frame.c
  engine/pipeline.c engine/screen.c)
target_include_directories(embed-example PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(embed-example PRIVATE
  kiseki::kiseki kiseki::io Vulkan::Vulkan glfw $<$<BOOL:${UNIX}>:m>)

foreach(shader cube.vert cube.frag)
  add_custom_command(OUTPUT ${shader}.inc DEPENDS engine/${shader}
    COMMAND Vulkan::glslc -mfmt=c -o ${shader}.inc ${CMAKE_CURRENT_SOURCE_DIR}/engine/${shader})
  target_sources(embed-example PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${shader}.inc)
endforeach()
