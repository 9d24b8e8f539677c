angara_test(session SOURCES corrections_test.cpp live_test.cpp stager_test.cpp LIBRARIES angara_session angara_test_device)
