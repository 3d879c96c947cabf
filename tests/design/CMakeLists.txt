add_unit_test(design SOURCES design.c LIBRARIES test-support)
