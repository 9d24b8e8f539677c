angara_test(controller SOURCES controller_test.cpp LIBRARIES angara_controller)
angara_test(contacts SOURCES contacts_test.cpp LIBRARIES angara_controller)
