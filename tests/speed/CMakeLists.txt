add_unit_test(speed-sprints SOURCES sprints.c LIBRARIES test-support)
