# The window systems: GLFW for ordinary windows.
find_package(glfw3 3.3 REQUIRED)
target_link_libraries(kiseki-program PUBLIC glfw)
