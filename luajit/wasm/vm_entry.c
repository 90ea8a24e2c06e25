/* The ways into the interpreter from C, and the ways out for an error. */

#define LUA_CORE

#include "lj_state.h"
#include "lj_vm.h"
#include "vm.h"

enum { ENTERED, CAUGHT_BY_PCALL, CAUGHT_BY_C };

static void link_cframe(lua_State *L, CFrame *cframe, int32_t nres, ptrdiff_t errfunc)
{
  cframe->nres = nres, cframe->errfunc = (int32_t)errfunc, cframe->previous = L->cframe;
  setmref(cframe->L, L);
  setmref(cframe->pc, L); /* No instruction yet. */
  L->cframe = cframe;
  setgcref(G(L)->cur_L, obj2gco(L));
}

/* A function that prepares a protected call. It returns the call's base, or NULL if there is none to make. */
typedef struct Preparation {
  lua_CPFunction prepare;
  lua_CFunction function;
  void *data;
} Preparation;

/* The compiler optimises a function with `setjmp` badly, so the interpreter's loop is in another. */
static int run(lua_State *L, CFrame *cframe, Start start, TValue *values, const Preparation *preparation)
{
  switch (setjmp(cframe->on_error)) {
  case ENTERED:
    if (preparation && !(values = preparation->prepare(L, preparation->function, preparation->data))) {
      L->cframe = cframe->previous;
      return LUA_OK;
    }
    return vm_interpret(L, cframe, start, values);
  case CAUGHT_BY_PCALL:
    L->base[1] = L->base[0];
    setboolV(L->base, 0);
    L->top = L->base + 2;
    return vm_interpret(L, cframe, START_RETURN, L->base);
  default:
    setvmstate(G(L), C);
    return cframe->status;
  }
}

void lj_vm_call(lua_State *L, TValue *base, int nres1)
{
  CFrame cframe;
  link_cframe(L, &cframe, nres1, 0);
  run(L, &cframe, START_CALL, base, NULL);
}

int lj_vm_pcall(lua_State *L, TValue *base, int nres1, ptrdiff_t errfunc)
{
  CFrame cframe;
  link_cframe(L, &cframe, nres1, errfunc);
  return run(L, &cframe, START_PROTECTED_CALL, base, NULL);
}

int lj_vm_cpcall(lua_State *L, lua_CFunction function, void *data, lua_CPFunction prepare)
{
  CFrame cframe;
  /* A negative count tells the unwinder that there is no Lua frame, and where the stack ended. */
  link_cframe(L, &cframe, -(int32_t)savestack(L, L->top), 0);
  return run(L, &cframe, START_PROTECTED_CALL, NULL, &(Preparation){ prepare, function, data });
}

int lj_vm_resume(lua_State *L, TValue *base, int nres1, ptrdiff_t errfunc)
{
  CFrame cframe;
  Start start = L->status == LUA_OK ? START_PROTECTED_CALL : START_RETURN;
  link_cframe(L, &cframe, nres1, errfunc);
  setmref(cframe.pc, NULL);
  L->cframe = (char *)&cframe + CFRAME_RESUME;
  L->status = LUA_OK;
  return run(L, &cframe, start, base, NULL);
}

int vm_resume_from_lua(lua_State *L, lua_State *co, TValue *arguments, uint32_t count)
{
  uint32_t i;
  int status;
  if (co->status == LUA_OK) setnilV(co->top++); /* Room for the first frame's link. */
  for (i = 0; i < count; i++) *co->top++ = arguments[i];
  L->top = arguments;
  status = lj_vm_resume(co, co->top - count, 0, 0);
  setgcref(G(L)->cur_L, obj2gco(L));
  setvmstate(G(L), INTERP);
  if (status > LUA_YIELD) return status;
  count = (uint32_t)(co->top - co->base);
  if (L->top + count > tvref(L->maxstack)) lj_state_growstack(L, count);
  for (i = 0; i < count; i++) *L->top++ = co->base[i];
  co->top = co->base;
  return status;
}

void lj_vm_unwind_c(void *cframe, int status)
{
  ((CFrame *)cframe)->status = status;
  longjmp(((CFrame *)cframe)->on_error, CAUGHT_BY_C);
}

void lj_vm_unwind_ff(void *cframe)
{
  longjmp(((CFrame *)cframe)->on_error, CAUGHT_BY_PCALL);
}
