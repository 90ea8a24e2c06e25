/* The module `ffi`, as far as luajit/buffer.lua uses it, and the conversions of a native's arguments and results. */

#define LUA_LIB

#include "lauxlib.h"
#include "lua.h"

#include "lj_lib.h"
#include "vm_memory.h"

LUA_API double memory_check_number(lua_State *L, int argument)
{
  cTValue *value = L->base + argument - 1;
  if (LJ_LIKELY(value < L->top && tvisnum(value))) return value->n;
  return value < L->top && tvisbool(value) ? tvistrue(value) : luaL_typerror(L, argument, "number");
}

LUA_API void *memory_check_pointer(lua_State *L, int argument)
{
  cTValue *value = lj_lib_checkany(L, argument);
  if (tvisstr(value)) return (void *)strVdata(value);
  if (memory_of(value).element >= ELEMENT_TYPES) luaL_typerror(L, argument, "array");
  return memory_of(value).start;
}

LUA_API void memory_push_pointer(lua_State *L, const void *start, uint32_t element)
{
  (L->top++)->u64 = (uint64_t)(POINTER_TAG + element) << 32 | (uintptr_t)start;
}

/* new("double[?]", length) */
static int ffi_new(lua_State *L)
{
  size_t bytes = (size_t)lj_lib_checkint(L, 2) * sizeof(double);
  memset(lua_newuserdata(L, bytes), 0, bytes);
  udataV(L->top - 1)->udtype = UDTYPE_NUMBERS;
  return 1;
}

/* copy(to, from, bytes) */
static int ffi_copy(lua_State *L)
{
  memcpy(memory_check_pointer(L, 1), memory_check_pointer(L, 2), (size_t)lj_lib_checkint(L, 3));
  return 0;
}

/* string(from, bytes) */
static int ffi_string(lua_State *L)
{
  lua_pushlstring(L, memory_check_pointer(L, 1), (size_t)lj_lib_checkint(L, 2));
  return 1;
}

LUALIB_API int luaopen_ffi(lua_State *L)
{
  static const luaL_Reg FUNCTIONS[] = {
    { "new", ffi_new }, { "copy", ffi_copy }, { "string", ffi_string }, { NULL, NULL }
  };
  luaL_register(L, "ffi", FUNCTIONS);
  return 1;
}
