# Makes a target of each source folder, which may include only the folders that
# are listed before it. So there can be no cycle between folders.

# This file is also the script that checks one folder.
if(CMAKE_SCRIPT_MODE_FILE)
  file(GLOB files LIST_DIRECTORIES false ${folder}/*)
  foreach(file IN LISTS files)
    # A quoted name may be relative, so it must start at a root.
    file(STRINGS ${file} lines
      REGEX "^[ \t]*#[ \t]*include[ \t]*(\"|<(\\.+|passes|jit|runtime|utils|test)/)")
    foreach(line IN LISTS lines)
      string(REGEX MATCH "[\"<]([^\">]*)/[^/\">]*[\">]" unused "${line}")
      set(from "${CMAKE_MATCH_1}")
      string(FIND " ${allowed} " " ${from} " place)
      if((place EQUAL -1 OR NOT from) AND NOT from MATCHES "^(gfx|llvm|clang)(/[A-Za-z/]+)?$")
        message(SEND_ERROR "${file} may not have\n  ${line}\nIt may include from: ${allowed}")
      endif()
    endforeach()
  endforeach()
  return()
endif()

# gfx_add_layers(<target> FOLDERS <folder>... [ABOVE <path>...]
#                [LINKS <library>...] [PRECOMPILE <header>...])
#
# Adds the folders' code to the target. Folders in one quoted argument are peers,
# which may not include each other. All may include the paths in ABOVE, and
# gfx_layers is set to those and their own.
function(gfx_add_layers target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;ABOVE;LINKS;PRECOMPILE")
  set(scope PRIVATE)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL INTERFACE_LIBRARY)
    set(scope INTERFACE)
  endif()
  set(first "")
  foreach(peers IN LISTS arg_FOLDERS)
    list(JOIN arg_ABOVE " " below)
    separate_arguments(peers)
    foreach(name IN LISTS peers)
      get_filename_component(folder ${name} ABSOLUTE)
      file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${folder})
      list(APPEND arg_ABOVE ${path})
      string(MAKE_C_IDENTIFIER gfx_layer_${path} layer)
      file(GLOB files CONFIGURE_DEPENDS ${folder}/*.h ${folder}/*.cpp)
      add_custom_command(OUTPUT ${layer}.checked DEPENDS ${files} VERBATIM
        COMMAND ${CMAKE_COMMAND} -Dfolder=${folder} "-Dallowed=${below} ${path}"
                -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        COMMAND ${CMAKE_COMMAND} -E touch ${layer}.checked)
      add_library(${layer} OBJECT ${files} ${layer}.checked)
      target_link_libraries(${layer} PRIVATE ${arg_LINKS})
      target_sources(${target} ${scope} $<TARGET_OBJECTS:${layer}>)
      if(first)
        target_precompile_headers(${layer} REUSE_FROM ${first})
      elseif(arg_PRECOMPILE)
        target_precompile_headers(${layer} PRIVATE ${arg_PRECOMPILE})
        set(first ${layer})
      endif()
    endforeach()
  endforeach()
  set(gfx_layers ${arg_ABOVE} PARENT_SCOPE)
endfunction()
