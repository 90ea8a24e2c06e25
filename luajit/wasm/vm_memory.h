/*
What the prelude needs of the FFI: arrays of numbers that Lua indexes in place. A pointer into Rust's memory is a light
userdata with its element type beside the address, and an array that Lua owns is a full one.
*/

#ifndef _WASM_VM_MEMORY_H
#define _WASM_VM_MEMORY_H

#include "lj_obj.h"

/* In the order of `Element` in src/script/luajit/calls_browser.rs. */
enum { ELEMENT_F64, ELEMENT_U8, ELEMENT_U16, ELEMENT_I32, ELEMENT_TYPES };

/* The upper word of a light userdata in the one segment that LuaJIT never hands out. */
#define POINTER_TAG (LJ_TLIGHTUD << 15 | 0xffu << 7)
#define UDTYPE_NUMBERS UDTYPE__MAX

typedef struct Memory {
  void *start;
  uint32_t element; /* ELEMENT_TYPES or more if the value is no array. */
} Memory;

static LJ_AINLINE Memory memory_of(cTValue *value)
{
  if (LJ_UNLIKELY(tvisudata(value)) && udataV(value)->udtype == UDTYPE_NUMBERS)
    return (Memory){ uddata(udataV(value)), ELEMENT_F64 };
  return (Memory){ (void *)value->u32.lo, value->u32.hi - POINTER_TAG };
}

static LJ_AINLINE int read_memory(cTValue *array, int32_t index, TValue *result)
{
  Memory memory = memory_of(array);
  if (LJ_LIKELY(memory.element == ELEMENT_F64)) result->n = ((double *)memory.start)[index];
  else if (memory.element == ELEMENT_I32) result->n = ((int32_t *)memory.start)[index];
  else if (memory.element == ELEMENT_U16) result->n = ((uint16_t *)memory.start)[index];
  else if (memory.element == ELEMENT_U8) result->n = ((uint8_t *)memory.start)[index];
  else return 0;
  return 1;
}

static LJ_AINLINE int write_memory(cTValue *array, int32_t index, cTValue *value)
{
  Memory memory = memory_of(array);
  double number = LJ_LIKELY(tvisnum(value)) ? value->n : tvistrue(value);
  if (!tvisnum(value) && !tvisbool(value)) return 0;
  if (memory.element == ELEMENT_F64) ((double *)memory.start)[index] = number;
  else if (memory.element == ELEMENT_U8) ((uint8_t *)memory.start)[index] = (uint8_t)(int32_t)number;
  else return 0;
  return 1;
}

#endif
