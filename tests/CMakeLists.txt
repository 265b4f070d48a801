find_package(Catch2 REQUIRED)
find_package(Threads REQUIRED)

add_library(test_main STATIC common/main.cpp)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_main PUBLIC ROOK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_main PUBLIC Catch2::Catch2 httplib::httplib Threads::Threads)
if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  target_include_directories(test_main BEFORE PUBLIC common/catch2_v3)
  target_link_libraries(test_main PUBLIC Catch2::Catch2WithMain)
endif()

# Each module's tests are one program, which may also include the module's private headers.
get_property(modules GLOBAL PROPERTY ROOK_MODULES)
foreach(module IN LISTS modules)
  file(GLOB sources CONFIGURE_DEPENDS ${module}/*.cpp)
  if(sources)
    add_executable(test_${module} ${sources})
    rook_compile_by_folder(test_${module})
    target_include_directories(test_${module} PRIVATE ${PROJECT_SOURCE_DIR}/src/${module})
    target_link_libraries(test_${module} PRIVATE rook_${module} test_main)
    add_test(NAME ${module} COMMAND test_${module} --warn NoAssertions)
  endif()
endforeach()

add_subdirectory(fuzz)

# Never built: it puts what only sanitized builds compile before clang-tidy.
file(GLOB sources CONFIGURE_DEPENDS sanitize/*.cpp)
add_library(sanitizer_sources OBJECT EXCLUDE_FROM_ALL ${sources})
target_compile_definitions(sanitizer_sources PRIVATE ROOK_THREAD_SANITIZER ROOK_SANITIZER_REPORTS="")
