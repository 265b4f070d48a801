cmake_minimum_required(VERSION 3.22)
project(rook VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Finds business-logic bugs in HTTP apps and proves them")

option(ROOK_BUILD_TESTS "Build the tests" OFF)
option(ROOK_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(CMAKE_UNITY_BUILD "Compile each folder as one source" ON)
set(ROOK_SANITIZERS "" CACHE STRING "What to pass to -fsanitize=")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With a base folder, every clone shares one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

# Designated initialisers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # This warning takes every included source for a header.
  add_compile_options(-Wno-subobject-linkage)
endif()
# The binary is the same wherever the checkout is.
add_compile_options("-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=")
if(ROOK_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
if(ROOK_SANITIZERS)
  include(tests/sanitize/sanitizers.cmake)
endif()

include(GNUInstallDirs)
include(src/cmake/httplib.cmake)
add_subdirectory(src)

if(ROOK_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
