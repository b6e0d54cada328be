find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.11)
find_package(PNG 1.6 REQUIRED)

kiseki_sources(sources .)
add_library(kiseki-io STATIC ${sources} $<TARGET_OBJECTS:kiseki-common>)
add_library(kiseki::io ALIAS kiseki-io)
kiseki_compile(kiseki-io)
target_compile_definitions(kiseki-io PRIVATE _XOPEN_SOURCE=700)
# GCC 12 pairs the two pointers of a ks_text in one vector, and loading that from two scalar stores
# stalls: tables read 30% slower.
target_compile_options(kiseki-io PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
target_link_libraries(kiseki-io PUBLIC kiseki PRIVATE PkgConfig::jansson PNG::PNG)
