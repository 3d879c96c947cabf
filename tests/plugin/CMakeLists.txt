add_unit_test(library SOURCES library.c LIBRARIES test-support linksoak::linksoak)
