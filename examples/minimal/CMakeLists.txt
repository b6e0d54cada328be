cmake_minimum_required(VERSION 3.22)
project(minimal-example C)

find_package(kiseki REQUIRED COMPONENTS io)

add_executable(minimal-example main.c)
target_link_libraries(minimal-example PRIVATE kiseki::kiseki kiseki::io $<$<BOOL:${UNIX}>:m>)
