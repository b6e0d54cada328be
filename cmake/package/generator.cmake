# Read by CPack for each kind of package. A .deb names its libraries, and an archive carries them.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_folder)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${build_folder} kiseki carried /)
endif()
