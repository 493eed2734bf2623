# These join the unit tests, so that their sanitizer builds watch them.
set(Info ${PROJECT_SOURCE_DIR}/utils/info)
target_sources(gfx-unit-tests PRIVATE BytesTest.cpp ${Info}/Binary.cpp ${Info}/Kernels.cpp)
target_link_libraries(gfx-unit-tests PRIVATE ${GFX_ELF_LIBRARY})
