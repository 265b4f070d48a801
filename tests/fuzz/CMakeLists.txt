file(GLOB sources CONFIGURE_DEPENDS targets/*.cpp)
add_library(fuzz_targets STATIC ${sources})
rook_compile_by_folder(fuzz_targets)
target_include_directories(fuzz_targets PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/src/http)
target_compile_definitions(fuzz_targets PRIVATE ROOK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(fuzz_targets PUBLIC rook_evidence rook_openapi)

add_executable(test_fuzz inputs_test.cpp)
target_link_libraries(test_fuzz PRIVATE fuzz_targets test_main)
add_test(NAME fuzz_inputs COMMAND test_fuzz --warn NoAssertions)

# Every build compiles this, but only one with libFuzzer can link it.
add_library(fuzz_entry OBJECT entry.cpp)
target_link_libraries(fuzz_entry PUBLIC fuzz_targets)
if(ROOK_SANITIZERS MATCHES fuzzer)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_entry)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  # These are linked but not fuzzed, and would take half of the time to build.
  foreach(module app engine search shrink)
    target_compile_options(rook_${module} PRIVATE -O0 -fno-sanitize=fuzzer-no-link)
  endforeach()
endif()
