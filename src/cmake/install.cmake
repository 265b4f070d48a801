# What `cmake --install` installs, and the packages that the `package` target makes of it.

set(manual ${PROJECT_BINARY_DIR}/rook.1)
add_custom_command(TARGET rook POST_BUILD COMMAND rook write-manual ${manual}
                   BYPRODUCTS ${manual} VERBATIM)

# Libraries outside the system's folders, such as conda's, are still found after the install.
set_target_properties(rook PROPERTIES INSTALL_RPATH_USE_LINK_PATH TRUE)
install(TARGETS rook)
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(share ${CMAKE_INSTALL_DATADIR})
install(FILES cli/shells/rook.bash DESTINATION ${share}/bash-completion/completions RENAME rook)
install(FILES cli/shells/rook.zsh DESTINATION ${share}/zsh/site-functions RENAME _rook)
install(FILES cli/shells/rook.fish DESTINATION ${share}/fish/vendor_completions.d)
install(FILES ${PROJECT_SOURCE_DIR}/docs/rook.schema.json DESTINATION ${share}/rook)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
string(TOLOWER ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_SYSTEM_NAME)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_VENDOR "The rook authors")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR} CACHE STRING "The packages' maintainer")
set(CPACK_PACKAGE_DESCRIPTION
    "rook starts an app in a sandbox and searches for sequences of requests that
break its business rules. It shrinks each failure to a minimal counterexample,
and writes a regression test for it.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES TRUE)
# Whatever the builder's umask.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake)
set(CPACK_VERBATIM_VARIABLES TRUE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS TRUE)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION TRUE)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "bubblewrap, ca-certificates, git, python3, python3-venv")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "docker.io | podman, nodejs, npm")

include(CPack)
