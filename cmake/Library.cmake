# The number in the sonames. It rises when a program that was built earlier must be built again.
set(KISEKI_ABI 1)

# Which kind kiseki::kiseki and kiseki::io are. The installed package reads the same variable.
if(NOT DEFINED KISEKI_SHARED)
  set(KISEKI_SHARED ${BUILD_SHARED_LIBS})
endif()

# Windows is told what to export in a file, since dllexport would also mark the static library.
function(kiseki_exports target)
  set(names "")
  foreach(header IN LISTS ARGN)
    file(READ ${header} text)
    string(REGEX MATCHALL "\nKS_API [^(]*" declarations "${text}")
    list(TRANSFORM declarations REPLACE ".*[ *]" "")
    list(APPEND names ${declarations})
  endforeach()
  list(JOIN names "\n" names)
  file(CONFIGURE OUTPUT ${target}.def CONTENT "EXPORTS\n${names}\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}.def)
endfunction()

# kiseki_library(NAME ALIAS alias HEADERS file... OBJECTS target... LINK library...): the static
# library NAME and the shared one NAME-shared, from the same objects. kiseki::alias is one of them.
function(kiseki_library name)
  cmake_parse_arguments(arg "" ALIAS "HEADERS;OBJECTS;LINK" ${ARGN})
  list(TRANSFORM arg_OBJECTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
  add_library(${name} STATIC ${arg_OBJECTS})
  add_library(${name}-shared SHARED ${arg_OBJECTS})
  foreach(target ${name} ${name}-shared)
    set_target_properties(${target} PROPERTIES
      OUTPUT_NAME ${name} EXPORT_NAME ${arg_ALIAS} LINKER_LANGUAGE C)
    target_include_directories(${target} INTERFACE
      $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>)
    target_link_libraries(${target} PRIVATE ${arg_LINK})
    if(NOT KISEKI_INSTALL) # built if the host links it
      set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
  endforeach()
  set_target_properties(${name}-shared PROPERTIES
    VERSION ${KISEKI_ABI}.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH} SOVERSION ${KISEKI_ABI})
  if(WIN32)
    kiseki_exports(${name}-shared ${arg_HEADERS})
  endif()
  if(MSVC) # where an import library is named like a static one
    set_target_properties(${name} PROPERTIES OUTPUT_NAME ${name}-static)
  endif()

  if(KISEKI_SHARED)
    add_library(kiseki::${arg_ALIAS} ALIAS ${name}-shared)
  else()
    add_library(kiseki::${arg_ALIAS} ALIAS ${name})
  endif()
endfunction()
