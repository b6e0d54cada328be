find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

kiseki_sources(sources support)
add_library(test-support STATIC ${sources})
kiseki_compile(test-support)
target_compile_definitions(test-support PUBLIC _XOPEN_SOURCE=700)
target_include_directories(test-support PUBLIC .)
target_link_libraries(test-support PUBLIC kiseki PkgConfig::cmocka)

# Each FOLDER/NAME_test.c is a program, and the test FOLDER.NAME.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.c)
foreach(source IN LISTS programs)
  string(REGEX REPLACE "(.*)/(.*)_test.c" "\\1.\\2" name ${source})
  add_executable(${name} ${source})
  kiseki_compile(${name})
  target_link_libraries(${name} PRIVATE test-support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
