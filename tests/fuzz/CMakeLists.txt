option(KISEKI_LIBFUZZER "Link the fuzz targets with libFuzzer, and not as tests" OFF)

# Each NAME_fuzz.c is the program fuzz.NAME, and the test that replays corpus/NAME.
file(GLOB targets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_fuzz.c)
foreach(source IN LISTS targets)
  string(REPLACE _fuzz.c "" name ${source})
  add_executable(fuzz.${name} ${source} fuzz.c)
  kiseki_compile(fuzz.${name})
  target_compile_definitions(fuzz.${name} PRIVATE
    CORPUS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/corpus")
  target_link_libraries(fuzz.${name} PRIVATE test-support kiseki-io
    $<$<STREQUAL:${name},results>:kiseki-program>)
  if(KISEKI_LIBFUZZER)
    target_link_options(fuzz.${name} PRIVATE -fsanitize=fuzzer)
  else()
    file(GLOB corpus CONFIGURE_DEPENDS corpus/${name}/*)
    target_sources(fuzz.${name} PRIVATE replay.c)
    add_test(NAME fuzz.${name} COMMAND fuzz.${name} ${corpus})
  endif()
endforeach()
