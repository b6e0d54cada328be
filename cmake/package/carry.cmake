# Installs the shared libraries of `program` in `libraries`, and their terms in `licences`.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} RESOLVED_DEPENDENCIES_VAR needed
  PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread)\\.so")
file(INSTALL ${needed} DESTINATION ${CMAKE_INSTALL_PREFIX}/${libraries} FOLLOW_SYMLINK_CHAIN)

list(TRANSFORM needed REPLACE ".*/" "*/")
execute_process(COMMAND dpkg-query --search ${needed} OUTPUT_VARIABLE owners ERROR_QUIET)
string(REGEX MATCHALL "[^\n]+" owners "${owners}")
list(TRANSFORM owners REPLACE ":.*" "")
foreach(package IN LISTS owners)
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(INSTALL /usr/share/doc/${package}/copyright
      DESTINATION ${CMAKE_INSTALL_PREFIX}/${licences}/${package})
  endif()
endforeach()
