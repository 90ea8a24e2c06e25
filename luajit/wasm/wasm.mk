# make reads this after apply.mk when the target is WebAssembly. LuaJIT's own rules, which take this for a build
# for the host, generate its headers. Then emcc compiles its source, with our interpreter for its assembly.
override CFLAGS := -DLUAJIT_DISABLE_JIT -DLUAJIT_DISABLE_FFI -DLUAJIT_DISABLE_BUFFER -DLUAJIT_DISABLE_PROFILE \
  -DLUAJIT_DISABLE_VMEVENT -DLUAJIT_NO_UNWIND
# Without nontrapping-fptoint, a number that is too large for an integer converts as on x86-64.
WASM_FLAGS := $(CFLAGS) -DLUAJIT_TARGET=LUAJIT_ARCH_X64 -DLUAJIT_ENABLE_LUA52COMPAT -DLUAJIT_USE_SYSMALLOC \
  -DLUAJIT_SECURITY_PRNG=0 -O2 -I. -ffp-contract=off -fno-strict-aliasing -fwasm-exceptions -sSUPPORT_LONGJMP=wasm \
  -mno-nontrapping-fptoint -Wno-int-to-void-pointer-cast -Wno-int-to-pointer-cast -Wno-constant-conversion
HEADERS := lj_bcdef.h lj_ffdef.h lj_libdef.h lj_recdef.h luajit.h

.DEFAULT_GOAL := wasm
wasm: $(HEADERS)
	emcc $(WASM_FLAGS) -c $(LJCORE_O:.o=.c) vm_entry.c vm_interpreter.c vm_memory.c vm_support.c
	emar rcs libluajit.a $(LJCORE_O) vm_*.o
