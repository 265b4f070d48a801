# Builds all that follows under ROOK_SANITIZERS, with every report going to a file in one folder.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  message(FATAL_ERROR "ROOK_SANITIZERS needs clang: with GCC, not every report reaches its file")
endif()

# Some tests run rook as another user.
set(reports ${PROJECT_BINARY_DIR}/sanitizer-reports)
file(MAKE_DIRECTORY ${reports})
execute_process(COMMAND chmod 1777 ${reports})
add_library(sanitizer_options OBJECT ${CMAKE_CURRENT_LIST_DIR}/options.cpp
                                     ${CMAKE_CURRENT_LIST_DIR}/forks.cpp)
if(ROOK_SANITIZERS MATCHES thread)
  target_compile_definitions(sanitizer_options PRIVATE ROOK_THREAD_SANITIZER)
endif()
target_compile_definitions(sanitizer_options PRIVATE ROOK_SANITIZER_REPORTS="${reports}")
link_libraries(sanitizer_options)

add_compile_options(-fsanitize=${ROOK_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
add_link_options(-fsanitize=${ROOK_SANITIZERS})
add_executable(sanitizer_canary ${CMAKE_CURRENT_LIST_DIR}/canary.cpp)
