/*
LuaJIT's interpreter is assembly, and has no WebAssembly version. These files replace it, and nothing else: the parser,
the libraries, the collector and our changes are the desktop's. They are compiled with x86-64's settings, so values,
tables and stack frames have the same layout, with the upper half of each address empty.
*/

#ifndef _WASM_VM_H
#define _WASM_VM_H

#include <setjmp.h>

#include "lj_frame.h"
#include "lj_obj.h"

/* One entry from C into the interpreter. LuaJIT reads the first fields by their offsets. */
typedef struct CFrame {
  uint32_t multres; /* The number of pending results, plus one. */
  int status;
  int32_t nres, errfunc;
  MRef L, pc;
  void *previous;
  jmp_buf on_error;
} CFrame;

LJ_STATIC_ASSERT(offsetof(CFrame, multres) == CFRAME_OFS_MULTRES && offsetof(CFrame, nres) == CFRAME_OFS_NRES);
LJ_STATIC_ASSERT(offsetof(CFrame, errfunc) == CFRAME_OFS_ERRF && offsetof(CFrame, L) == CFRAME_OFS_L);
LJ_STATIC_ASSERT(offsetof(CFrame, pc) == CFRAME_OFS_PC && offsetof(CFrame, previous) == CFRAME_OFS_PREV);

/* The word below a frame's base: the caller's next instruction, or else a distance in bytes and a FRAME_ type. */
typedef uintptr_t Link;

#define link_of(base) ((Link)(base)[-1].ftsz)
#define link_slots(link) ((link) >> 3)
#define link_to(from, to, type) ((Link)((char *)(to) - (char *)(from)) + (type))
#define function_of(base) (&gcval((base) - 2)->fn)

typedef enum {
  START_CALL, /* `values` are the arguments of the function below them. */
  START_PROTECTED_CALL,
  START_IN_LOOP, /* At the instruction that the `CFrame` has. */
  START_RETURN /* `values` are the results of the running function: a yield, or a pcall that caught an error. */
} Start;

/* Runs until the function that C called returns or yields. The values end at `L->top`. */
int vm_interpret(lua_State *L, CFrame *cframe, Start start, TValue *values);

/* Resumes `co` with `count` arguments, and leaves what it yields or returns at `L->top`. Returns its status. */
int vm_resume_from_lua(lua_State *L, lua_State *co, TValue *arguments, uint32_t count);

/* src/script/luajit/calls_browser.rs has it. With no thread to keep time, the watchdog runs from here. */
void moonstage_check_time(void);

static LJ_AINLINE int32_t to_bits(double number)
{
  TValue shifted = { .n = number + 0x1.8p52 };
  return (int32_t)shifted.u32.lo;
}

#endif
