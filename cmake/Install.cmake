# What is installed, and the packages made of it. Every path is relative, so a tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(templates ${CMAKE_CURRENT_LIST_DIR}/package)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/kiseki)

# For the pkg-config files, which find everything from their own place.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
  ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(pc_system_libraries $<$<BOOL:${UNIX}>:-lm> $<$<BOOL:${CMAKE_DL_LIBS}>:-l${CMAKE_DL_LIBS}>)
list(JOIN pc_system_libraries " " pc_system_libraries)

# All that is installed, without the tests and the examples.
add_custom_target(kiseki-installed)

function(kiseki_install_library name)
  add_dependencies(kiseki-installed ${name} ${name}-shared)
  install(TARGETS ${name} EXPORT ${name}-static INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(TARGETS ${name}-shared EXPORT ${name}-shared
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  foreach(kind static shared)
    install(EXPORT ${name}-${kind} NAMESPACE kiseki:: DESTINATION ${config_folder}/${kind}
      FILE ${name}.targets.cmake)
  endforeach()
  configure_file(${templates}/${name}.pc.in ${name}.pc.in @ONLY)
  file(GENERATE OUTPUT ${name}.pc INPUT ${PROJECT_BINARY_DIR}/${name}.pc.in)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# kiseki_search_path(TARGET PATH): where it looks for libraries, both built and installed. To change
# the path while installing, CMake would pad it with empty entries, which mean the working directory.
function(kiseki_search_path target path)
  set_target_properties(${target} PROPERTIES
    INSTALL_RPATH "${path}" BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()

# The manual and the examples lie as they do in the checkout, so that the links among them work.
function(kiseki_install_manual)
  install(FILES README.md CHANGELOG.md ${ARGN})
  install(DIRECTORY docs examples ${ARGN}
    REGEX "/examples/(CMakeLists.txt|[a-z]+/build)$" EXCLUDE)
endfunction()

kiseki_install_library(kiseki)
install(DIRECTORY src/include/kiseki TYPE INCLUDE)
write_basic_package_version_file(kiseki-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${templates}/kiseki-config.cmake ${PROJECT_BINARY_DIR}/kiseki-config-version.cmake
  ${CMAKE_CURRENT_LIST_DIR}/Material.cmake  DESTINATION ${config_folder})

if(TARGET kiseki-io)
  kiseki_install_library(kiseki-io)
  kiseki_search_path(kiseki-io-shared "$ORIGIN;$ORIGIN/kiseki")
  set_target_properties(kiseki-io-shared PROPERTIES # beside libkiseki, as when installed
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/src)
endif()

if(TARGET kiseki-app)
  install(TARGETS kiseki-app)
  add_dependencies(kiseki-installed kiseki-app)
  if(TARGET kiseki-manual)
    add_dependencies(kiseki-installed kiseki-manual)
    install(FILES ${PROJECT_BINARY_DIR}/kiseki.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  endif()
  if(KISEKI_BUILD_SAVER AND NOT WIN32)
    include(${PROJECT_SOURCE_DIR}/src/app/saver/hosts/install.cmake)
  endif()
  kiseki_install_manual(DESTINATION ${CMAKE_INSTALL_DOCDIR})
  install(FILES ${KISEKI_FONT_NOTICE} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences/font)
  # Debian's notice for Open Sans refers to this.
  install(FILES /usr/share/common-licenses/Apache-2.0 OPTIONAL
    DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences/font)
  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    include(${CMAKE_CURRENT_LIST_DIR}/Package.cmake)
  elseif(WIN32)
    include(${CMAKE_CURRENT_LIST_DIR}/windows/Package.cmake)
  endif()
endif()
