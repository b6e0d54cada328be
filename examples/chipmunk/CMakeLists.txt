cmake_minimum_required(VERSION 3.22)
project(chipmunk-example C)

find_package(kiseki REQUIRED COMPONENTS io)
find_path(CHIPMUNK_INCLUDE chipmunk/chipmunk.h REQUIRED)
find_library(CHIPMUNK_LIBRARY chipmunk REQUIRED)

add_executable(chipmunk-example main.c body.c)
target_include_directories(chipmunk-example SYSTEM PRIVATE ${CHIPMUNK_INCLUDE})
target_link_libraries(chipmunk-example PRIVATE
  kiseki::kiseki kiseki::io ${CHIPMUNK_LIBRARY} $<$<BOOL:${UNIX}>:m>)
