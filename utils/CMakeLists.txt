# The compiler wrappers, which find everything else relative to themselves.
function(gfx_write_wrappers folder GFX_INCLUDE_FROM_BIN)
  set(names gfxcc gfxc++)
  set(drivers clang clang++)
  foreach(name driver IN ZIP_LISTS names drivers)
    set(GFX_DRIVER ${LLVM_TOOLS_BINARY_DIR}/${driver})
    configure_file(gfxcc.in ${folder}/${name} @ONLY
      FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
                       GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  endforeach()
endfunction()

file(RELATIVE_PATH include_from_bin
  ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${PROJECT_SOURCE_DIR}/include)
gfx_write_wrappers(${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${include_from_bin})

# ccache knows a compiler by its file's date, so a wrapper is never older than
# what it runs.
add_custom_command(OUTPUT wrappers.stamp VERBATIM
  DEPENDS gfx-plugin GfxOffload GfxFrontend gfx-jit
  COMMAND ${CMAKE_COMMAND} -E touch wrappers.stamp
          ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gfxcc ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gfxc++)
add_custom_target(gfx-wrappers ALL DEPENDS wrappers.stamp)

add_subdirectory(info)

# For an enclosing project. Its objects depend on the stamp, since Ninja knows
# only a custom command's output by the absolute path that a depfile holds.
if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/GfxOffload.cmake)
  _gfx_declare_targets(${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/include
    ${LLVM_VERSION_MAJOR} ${GFX_ABI_VERSION} ${CMAKE_CURRENT_BINARY_DIR}/wrappers.stamp)
  add_dependencies(GfxOffload::gfxrt gfx-wrappers gfxrt gfxorc)
endif()

if(GFX_INSTALL)
  include(cmake/Install.cmake)
endif()
