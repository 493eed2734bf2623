add_subdirectory(drivers)
add_subdirectory(unit)
add_subdirectory(fuzz)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
