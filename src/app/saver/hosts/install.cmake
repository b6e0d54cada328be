# The three files by which screensaver hosts find the saver.
set(folder ${CMAKE_INSTALL_LIBEXECDIR}/xscreensaver)
file(RELATIVE_PATH launcher_to_program
  ${CMAKE_INSTALL_FULL_LIBEXECDIR}/xscreensaver ${CMAKE_INSTALL_FULL_BINDIR}/kiseki)
configure_file(${CMAKE_CURRENT_LIST_DIR}/launcher.sh.in launcher.sh @ONLY)
install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/launcher.sh DESTINATION ${folder} RENAME kiseki)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/kiseki.xml
  DESTINATION ${CMAKE_INSTALL_DATADIR}/xscreensaver/config)

# The desktop file names the launcher in full, and the prefix is known only while installing.
# A package is staged in a folder of CPack's, but hosts will look for it under /usr.
install(CODE "
  string(REGEX REPLACE \".*/_CPack_Packages/.*\" /usr prefix \"\${CMAKE_INSTALL_PREFIX}\")
  get_filename_component(prefix \"\${prefix}/\" ABSOLUTE)
  get_filename_component(launcher \"${folder}/kiseki\" ABSOLUTE BASE_DIR \"\${prefix}\")
  string(RANDOM name)
  set(staged \"${CMAKE_CURRENT_BINARY_DIR}/\${name}.desktop\")
  configure_file(\"${CMAKE_CURRENT_LIST_DIR}/kiseki.desktop.in\" \"\${staged}\" @ONLY)
  get_filename_component(entries \"${CMAKE_INSTALL_DATADIR}/applications/screensavers\"
    ABSOLUTE BASE_DIR \"\${CMAKE_INSTALL_PREFIX}/\")
  file(INSTALL \"\${staged}\" DESTINATION \"\${entries}\" RENAME kiseki.desktop)
  file(REMOVE \"\${staged}\")")
