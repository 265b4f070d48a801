# Finds cpp-httplib as the target httplib::httplib. Its makers install a header and a CMake package;
# Debian has a compiled library and a pkg-config file instead.
find_package(httplib CONFIG QUIET)
if(NOT TARGET httplib::httplib)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  add_library(httplib::httplib ALIAS PkgConfig::httplib)
endif()
