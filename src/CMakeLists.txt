# What both libraries are built on. None of it is exported, so each carries a copy.
kiseki_sources(sources base schema)
add_library(kiseki-common OBJECT ${sources})
kiseki_compile(kiseki-common)

# The Vulkan ceremony, which the library and the program share in the same way.
kiseki_sources(sources gpu)
add_library(kiseki-gpu OBJECT ${sources})
kiseki_compile(kiseki-gpu)
target_link_libraries(kiseki-gpu PUBLIC kiseki-vulkan)

kiseki_sources(sources geometry camera scene render)
add_library(kiseki STATIC api.c ${sources}
  $<TARGET_OBJECTS:kiseki-common> $<TARGET_OBJECTS:kiseki-gpu>)
add_library(kiseki::kiseki ALIAS kiseki)
kiseki_compile(kiseki)
include(${PROJECT_SOURCE_DIR}/shaders/list.cmake)
kiseki_shaders(kiseki ks_shaders ${PROJECT_SOURCE_DIR}/shaders ${shaders})
target_compile_definitions(kiseki PRIVATE KS_VERSION="${PROJECT_VERSION}")
target_include_directories(kiseki PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(kiseki PUBLIC $<$<BOOL:${UNIX}>:m> ${CMAKE_DL_LIBS}
  $<BUILD_INTERFACE:kiseki-vulkan>)

if(KISEKI_BUILD_IO)
  add_subdirectory(io)
endif()
if(KISEKI_BUILD_APP)
  add_subdirectory(app)
endif()
