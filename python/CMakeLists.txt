# The package's one shared library, which holds kiseki and kiseki-io. backend.py packs the
# component `python`, with the libraries that those need beside it.
add_library(kiseki-python MODULE bridge.c)
kiseki_compile(kiseki-python)
target_link_libraries(kiseki-python PRIVATE kiseki-io PkgConfig::jansson)
set_target_properties(kiseki-python PROPERTIES
  OUTPUT_NAME kiseki-bridge INSTALL_RPATH $ORIGIN/libraries)
# The carried libraries must also find each other, which RPATH arranges and RUNPATH does not.
target_link_options(kiseki-python PRIVATE LINKER:--disable-new-dtags,--exclude-libs,ALL)

install(TARGETS kiseki-python LIBRARY DESTINATION kiseki COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY kiseki DESTINATION . COMPONENT python EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
install(CODE "
  set(program \"$<TARGET_FILE:kiseki-python>\")
  set(libraries kiseki/libraries)
  set(licences kiseki/licences)
  include(\"${PROJECT_SOURCE_DIR}/cmake/package/carry.cmake\")" COMPONENT python EXCLUDE_FROM_ALL)

# The package as it is in the checkout, for its tests: PYTHONPATH=build/python.
set_target_properties(kiseki-python PROPERTIES LIBRARY_OUTPUT_DIRECTORY kiseki)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} kiseki/*.py)
foreach(module IN LISTS modules)
  configure_file(${module} ${module} COPYONLY)
endforeach()
