find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# What the tests and their driver cache stays in the build folder.
file(CONFIGURE OUTPUT environment.cmake
  CONTENT "set(ENV{XDG_CACHE_HOME} [[${CMAKE_CURRENT_BINARY_DIR}/cache]])\n")
set_property(DIRECTORY APPEND PROPERTY
  TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/environment.cmake)

# kiseki_start_first(TEST...): CTest starts with the costliest tests, so that no core idles at the
# end. It learns the cost of each in seconds, but on a first run it knows only of these.
function(kiseki_start_first)
  foreach(name IN LISTS ARGN)
    if(TEST ${name})
      set_tests_properties(${name} PROPERTIES COST 60)
    endif()
  endforeach()
endfunction()

kiseki_sources(sources support)
add_library(test-support STATIC ${sources})
kiseki_compile(test-support)
target_compile_definitions(test-support PUBLIC _XOPEN_SOURCE=700)
target_include_directories(test-support PUBLIC .)
target_include_directories(test-support SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/src/ks_shaders)
target_link_libraries(test-support PUBLIC kiseki PkgConfig::cmocka)

# A Vulkan host of the tests' own, which links the loader.
find_package(Vulkan REQUIRED)
find_package(Threads REQUIRED)
kiseki_sources(sources embed/host)
add_library(test-host OBJECT ${sources})
kiseki_compile(test-host)
kiseki_shaders(test-host host_shaders ${CMAKE_CURRENT_SOURCE_DIR} embed/host/veil.vert)
target_link_libraries(test-host PUBLIC test-support Vulkan::Vulkan Threads::Threads)

add_library(test-sanitizer OBJECT sanitizer.c)
kiseki_compile(test-sanitizer)
if(CMAKE_C_FLAGS MATCHES sanitize)
  target_sources(test-support INTERFACE $<TARGET_OBJECTS:test-sanitizer>)
  if(KISEKI_BUILD_APP)
    target_sources(kiseki-app PRIVATE $<TARGET_OBJECTS:test-sanitizer>)
  endif()
endif()

# Each FOLDER/NAME_test.c is a program, and the test FOLDER.NAME.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.c)
if(KISEKI_BUILD_IO)
  find_package(PNG REQUIRED)
else()
  list(FILTER programs EXCLUDE REGEX "^io/")
endif()
# Tests in these folders run the program, and may call its parts.
set(of_the_program "^(app|bench|saver|view|window)/")
if(NOT KISEKI_BUILD_APP)
  list(FILTER programs EXCLUDE REGEX ${of_the_program})
elseif(NOT KISEKI_BUILD_SAVER) # these watch the screen through X11
  list(FILTER programs EXCLUDE REGEX "^(saver|view|window)/")
endif()
foreach(source IN LISTS programs)
  string(REGEX REPLACE "(.*)/(.*)_test.c" "\\1.\\2" name ${source})
  add_executable(${name} ${source})
  kiseki_compile(${name})
  target_link_libraries(${name} PRIVATE test-support)
  if(source MATCHES "^io/")
    target_link_libraries(${name} PRIVATE kiseki-io PkgConfig::jansson PNG::PNG
      PkgConfig::kiseki_readers)
    target_compile_definitions(${name} PRIVATE DOCS_FOLDER="${PROJECT_SOURCE_DIR}/docs")
  elseif(source MATCHES "^embed/")
    target_link_libraries(${name} PRIVATE test-host)
  elseif(source MATCHES ${of_the_program})
    target_link_libraries(${name} PRIVATE kiseki-program)
    target_compile_definitions(${name} PRIVATE KISEKI_PROGRAM="$<TARGET_FILE:kiseki-app>"
      RELEASE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/release"
      INCLUDE_FOLDER="${PROJECT_SOURCE_DIR}/src/include")
    add_dependencies(${name} kiseki-app)
  endif()
  add_test(NAME ${name} COMMAND ${name})
endforeach()

kiseki_start_first(api.sequences bench.run bench.witness embed.engine embed.faults embed.matrix
  render.materials saver.alone saver.hosted view.viewer)

# The thread sanitizer goes with no other, and needs addresses that are not too random.
if(NOT CMAKE_C_FLAGS MATCHES sanitize)
  file(GLOB sources CONFIGURE_DEPENDS ../src/base/*.c ../src/schema/*.c ../src/geometry/*.c
    ../src/material/*.c ../src/scene/*.c)
  add_executable(scene.threads threads/pushes.c support/check.c ../src/api.c ${sources})
  kiseki_compile(scene.threads)
  target_compile_definitions(scene.threads PRIVATE _XOPEN_SOURCE=700 KS_VERSION="")
  target_compile_options(scene.threads PRIVATE -fsanitize=thread -O1)
  target_link_options(scene.threads PRIVATE -fsanitize=thread)
  target_include_directories(scene.threads PRIVATE .)
  target_link_libraries(scene.threads PRIVATE PkgConfig::cmocka Threads::Threads m)
  add_test(NAME scene.threads COMMAND setarch --addr-no-randomize $<TARGET_FILE:scene.threads>)
endif()

foreach(name render.materials api.sequences embed.faults)
  kiseki_add_material(${name} probe render/materials/probe.glsl)
endforeach()
foreach(name same counted)
  kiseki_add_material(render.materials ${name} render/materials/${name}.glsl)
endforeach()

if(TARGET bench.witness)
  kiseki_shaders(bench.witness broken_shaders ${CMAKE_CURRENT_SOURCE_DIR} bench/broken.comp)
  target_link_options(bench.plan PRIVATE LINKER:--wrap=app_now)

  add_library(test-nvml SHARED bench/nvml.c)
  kiseki_compile(test-nvml)
  set_target_properties(test-nvml PROPERTIES
    OUTPUT_NAME nvidia-ml SOVERSION 1 C_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY nvml)
  target_link_libraries(bench.machine PRIVATE -Wl,--no-as-needed test-nvml)
endif()

# Few machines have a locale with a decimal comma installed, so make one if its source is here.
find_program(LOCALEDEF localedef)
if(TARGET io.document AND LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE)
  add_custom_command(OUTPUT de_DE/LC_NUMERIC COMMAND ${LOCALEDEF} -i de_DE -f ISO-8859-1 ./de_DE)
  target_sources(io.document PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/de_DE/LC_NUMERIC)
  add_dependencies(io.table_dialect io.document)
  set_tests_properties(io.document io.table_dialect PROPERTIES
    ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
endif()

if(KISEKI_BUILD_IO)
  add_executable(table-bench io/table_bench.c)
  kiseki_compile(table-bench)
  target_compile_definitions(table-bench PRIVATE _XOPEN_SOURCE=700)
  target_link_libraries(table-bench PRIVATE kiseki-io)
endif()

# A sanitized library is not one to ship, and no ordinary host can link it.
if(KISEKI_INSTALL AND KISEKI_BUILD_APP AND NOT CMAKE_C_FLAGS MATCHES sanitize)
  add_subdirectory(package)
endif()

# A sanitized library cannot be loaded into an ordinary Python either.
if(KISEKI_BUILD_PYTHON AND KISEKI_BUILD_APP AND NOT CMAKE_C_FLAGS MATCHES sanitize)
  add_subdirectory(python)
endif()

if(KISEKI_BUILD_APP)
  add_subdirectory(fuzz)
endif()

# What `./dev validate` runs Debian's GPU-assisted validation on.
add_library(terse-driver MODULE systems/terse_driver.c)
kiseki_compile(terse-driver)
set_target_properties(terse-driver PROPERTIES C_VISIBILITY_PRESET default)
target_link_libraries(terse-driver PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
file(GENERATE OUTPUT terse_driver.json CONTENT [[{"file_format_version": "1.0.0",
  "ICD": {"api_version": "1.1.0", "library_path": "$<TARGET_FILE:terse-driver>"}}]])
