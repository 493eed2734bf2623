# A makefile that knows nothing of gfx-offload.
application: main.o scale.o total.o shift.o negate.o
	$(CXX) $(LDFLAGS) $^ $(LDLIBS) -o $@
