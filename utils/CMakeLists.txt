# The compiler wrappers, which find everything else relative to themselves.
file(RELATIVE_PATH GFX_INCLUDE_FROM_BIN
  ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${PROJECT_SOURCE_DIR}/include)

function(gfx_add_wrapper name driver)
  set(GFX_DRIVER ${LLVM_TOOLS_BINARY_DIR}/${driver})
  configure_file(gfxcc.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name} @ONLY
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
                     GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endfunction()

gfx_add_wrapper(gfxcc clang)
gfx_add_wrapper(gfxc++ clang++)

# ccache knows a compiler by its file's date, so a wrapper is never older than
# what it runs.
add_custom_command(OUTPUT wrappers.stamp DEPENDS GfxOffload GfxFrontend gfx-jit VERBATIM
  COMMAND ${CMAKE_COMMAND} -E touch wrappers.stamp
          ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gfxcc ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gfxc++)
add_custom_target(gfx-wrappers ALL DEPENDS wrappers.stamp)

add_subdirectory(info)
