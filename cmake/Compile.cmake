# kiseki_compile(TARGET): the language level, warnings and include paths of all our C.
function(kiseki_compile target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/include ${PROJECT_SOURCE_DIR}/shaders)
  if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
      -Wvla -Wundef -Wformat=2 -Wcast-qual -Wwrite-strings -Werror=implicit-function-declaration
      -fno-math-errno -ffp-contract=off
      $<$<BOOL:${KISEKI_WERROR}>:-Werror>)
  endif()
  # Its vectoriser drops the rounding from (double)(float)x, which splits large coordinates.
  if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 14)
    target_compile_options(${target} PRIVATE -fno-tree-vectorize)
  endif()
  if(MINGW) # whose isfinite and isnan have a branch for floats, which warns of every double
    target_compile_options(${target} PRIVATE -Wno-float-conversion)
  endif()
endfunction()

# kiseki_sources(VARIABLE FOLDER...): every C file in those folders of the current one.
function(kiseki_sources variable)
  list(TRANSFORM ARGN APPEND /*.c)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()
