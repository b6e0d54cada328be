# What both libraries are built on. None of it is exported, so each carries a copy.
kiseki_sources(sources base schema)
add_library(kiseki-common OBJECT ${sources})
kiseki_compile(kiseki-common)

kiseki_sources(sources geometry camera scene)
add_library(kiseki STATIC api.c ${sources} $<TARGET_OBJECTS:kiseki-common>)
add_library(kiseki::kiseki ALIAS kiseki)
kiseki_compile(kiseki)
target_compile_definitions(kiseki PRIVATE KS_VERSION="${PROJECT_VERSION}")
target_include_directories(kiseki PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(kiseki PUBLIC $<$<BOOL:${UNIX}>:m>)

if(KISEKI_BUILD_IO)
  add_subdirectory(io)
endif()
