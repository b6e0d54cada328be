# Installs the shared libraries of `program` in `libraries`, and their terms in `licences`.
#
# A process has one copy of each library, so the system's Vulkan driver would be given ours, and a
# newer driver may need functions that ours lack. What drivers link therefore stays the system's.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} RESOLVED_DEPENDENCIES_VAR needed
  PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so"
    "^lib(X11|xcb|wayland-|drm)" "^lib(Xau|Xdmcp|bsd|md|ffi|z|zstd|expat)\\.so")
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
