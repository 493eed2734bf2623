add_subdirectory(frontend)
