# Finds cpp-httplib as the target httplib::httplib. Its makers install a header and a CMake package;
# Debian has a compiled library and a pkg-config file instead.
find_package(httplib CONFIG QUIET)
if(NOT TARGET httplib::httplib)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  add_library(httplib::httplib ALIAS PkgConfig::httplib)
elseif(NOT HTTPLIB_IS_COMPILED)
  # The header alone can have the features that rook needs, whichever its packager chose.
  find_package(OpenSSL REQUIRED)
  find_package(ZLIB REQUIRED)
  set_property(TARGET httplib::httplib PROPERTY INTERFACE_COMPILE_DEFINITIONS
               CPPHTTPLIB_OPENSSL_SUPPORT CPPHTTPLIB_ZLIB_SUPPORT)
  target_link_libraries(httplib::httplib INTERFACE OpenSSL::SSL ZLIB::ZLIB)
endif()
