# make reads this before LuaJIT's own Makefile, in a fresh copy of its src folder. build.rs arranges that.
CHANGES := $(dir $(lastword $(MAKEFILE_LIST)))
OUTCOME := $(shell cp $(CHANGES)*.c $(CHANGES)*.h . && cat $(CHANGES)*.patch | patch -p2 -F0 --batch >&2 && echo applied)
ifneq ($(OUTCOME),applied)
$(error The patches in luajit/ could not be applied. Is `patch` installed? If luajit-src was updated, see luajit/README.md)
endif
# Only the library: the `luajit` program cannot link without the maths functions.
.DEFAULT_GOAL := libluajit.a
