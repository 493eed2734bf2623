# The tests' own code takes longer to optimise than to run.
add_compile_options(-O0)

add_subdirectory(unit)
add_subdirectory(drivers)
add_subdirectory(fuzz)
add_subdirectory(tidy)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
