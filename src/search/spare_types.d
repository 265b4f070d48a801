search / spare_types.o : search / spare_types.cpp search / spare_types.h
