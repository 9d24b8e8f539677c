angara_test(dataset SOURCES labels_test.cpp LIBRARIES angara_dataset)
