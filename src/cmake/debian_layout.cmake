# CPack runs this on the files that it has staged. It moves some to where Debian looks for them.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()

set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(COPY_FILE ${share}/doc/rook/LICENSE ${share}/doc/rook/copyright)
execute_process(COMMAND gzip --best --no-name ${share}/man/man1/rook.1 COMMAND_ERROR_IS_FATAL ANY)
