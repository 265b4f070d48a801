# rook_compile_by_folder(TARGET)
#
# With CMAKE_UNITY_BUILD, each folder is compiled as one source. Most of a file's time goes to the
# standard headers, so this is several times quicker. The files of a folder must therefore not
# declare the same private name.
function(rook_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH path ${CMAKE_CURRENT_SOURCE_DIR} ${source})
    get_filename_component(folder ${path} DIRECTORY)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# rook_module(NAME [USES module...] [LIBRARIES target...])
#
# Makes the library rook_NAME from src/NAME/. A module can use only modules declared before it,
# which keeps the dependencies pointing one way.
function(rook_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(rook_${name} STATIC ${sources})
  rook_compile_by_folder(rook_${name})
  target_include_directories(rook_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${name})
  foreach(used IN LISTS arg_USES)
    if(NOT TARGET rook_${used})
      message(FATAL_ERROR "Module ${name} uses ${used}, which is not below it")
    endif()
    target_link_libraries(rook_${name} PUBLIC rook_${used})
  endforeach()
  target_link_libraries(rook_${name} PUBLIC fmt::fmt PRIVATE ${arg_LIBRARIES})
  set_property(GLOBAL APPEND PROPERTY ROOK_MODULES ${name})
endfunction()

# rook_embed(MODULE FOLDER)
#
# Lets the module write `#include "embedded/FILE.inc"` for each file in src/MODULE/FOLDER/, which
# expands to that file's text as a string literal.
function(rook_embed module folder)
  file(GLOB files CONFIGURE_DEPENDS LIST_DIRECTORIES false ${module}/${folder}/*)
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${module})
  foreach(file IN LISTS files)
    get_filename_component(file_name ${file} NAME)
    file(READ ${file} text)
    file(CONFIGURE OUTPUT ${generated}/embedded/${file_name}.inc
         CONTENT "R\"rook_embedded(@text@)rook_embedded\"" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  target_include_directories(rook_${module} PRIVATE ${generated})
endfunction()

# All that clang-tidy needs to have been built.
add_custom_target(embedded_tables)

# rook_embed_table(MODULE NAME FOLDER PATTERN...)
#
# Lets the module write `#include "embedded/NAME.inc"`, which expands to `{"path", "bytes"sv},` for
# each file under FOLDER that matches. What running or testing an app leaves there is left out.
function(rook_embed_table module name folder)
  list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${folder} ${patterns})
  list(FILTER files EXCLUDE REGEX "/(\\.[^/]*|__pycache__|node_modules|data|rook/[^/]+)/")
  list(FILTER files EXCLUDE REGEX "/(\\.env|manifest\\.json)$")
  list(TRANSFORM files PREPEND ${folder}/ OUTPUT_VARIABLE paths)
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${module})
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_table.cmake)
  add_custom_command(
    OUTPUT ${generated}/embedded/${name}.inc
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} "-DFILES=${files}"
            -DTABLE=${generated}/embedded/${name}.inc -P ${script}
    DEPENDS ${paths} ${script}
    VERBATIM)
  add_custom_target(${name}_table DEPENDS ${generated}/embedded/${name}.inc)
  add_dependencies(rook_${module} ${name}_table)
  add_dependencies(embedded_tables ${name}_table)
  target_include_directories(rook_${module} PRIVATE ${generated})
endfunction()
