# The three files by which screensaver hosts find the saver.
set(folder ${CMAKE_INSTALL_LIBEXECDIR}/xscreensaver)
set(settings ${CMAKE_INSTALL_DATADIR}/xscreensaver/config)
file(RELATIVE_PATH launcher_to_program
  ${CMAKE_INSTALL_FULL_LIBEXECDIR}/xscreensaver ${CMAKE_INSTALL_FULL_BINDIR}/kiseki)
configure_file(${CMAKE_CURRENT_LIST_DIR}/launcher.sh.in launcher.sh @ONLY)
install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/launcher.sh DESTINATION ${folder} RENAME kiseki)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/kiseki.xml DESTINATION ${settings})

# The rest depends on the prefix, which is known only while installing.
install(CODE "
  include(\"${CMAKE_CURRENT_LIST_DIR}/register.cmake\")
  kiseki_register_saver(\"${folder}/kiseki\" \"${settings}/kiseki.xml\"
    \"${CMAKE_INSTALL_DATADIR}/applications/screensavers\" \"${CMAKE_CURRENT_BINARY_DIR}\")")
