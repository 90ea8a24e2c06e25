/* Table traversal in a fixed order. lib_order.c has the design. */

#ifndef _LIB_ORDER_H
#define _LIB_ORDER_H

#include "lj_obj.h"

/* Whether a value is a key that is ordered by its serial number. */
#define order_isobject(o) (tvistab(o) || tvisfunc(o) || tvisthread(o))

/* Only scripts hand out serial numbers: what the prelude uses as keys depends on watching and recording. The prelude
   is told apart by its globals, which are the VM's own. */
#define order_isscript(L, fn) (isluafunc(fn) && !gcrefeq((fn)->l.env, mainthread(G(L))->env))

/* The slot of a `for` loop's iterator, relative to the first argument of a call of it. */
#define ORDER_ITERATOR_SLOT (-5)

/* A walk lies in the array part of a table, which its iterator's first upvalue keeps alive. The second holds its address.
   The collector takes that, and each pair of 32-bit fields, for a number. */
typedef struct Entry {
  TValue key;
  uint32_t slot; /* Where the key was last seen: an index into the array part, followed by the nodes. */
  uint32_t unused;
} Entry;

/* Only the first kind has entries. A list's keys are 1 to `count`. All tables with one key share a walk, which ends after
   its first step, so the many tiny sets of a spatial grid allocate nothing. */
enum { WALK_ENTRIES, WALK_LIST, WALK_SINGLE };

typedef struct Walk {
  uint32_t count;
  uint32_t kind;
  uint32_t cursor; /* Hints: the entries of the key last returned, and of the one before it. */
  uint32_t asked;
  Entry entries[];
} Walk;

#define WALK_OFFSET (offsetof(GCfuncC, upvalue) + sizeof(TValue))
#define walk_of(iterator) (*(Walk **)((char *)(iterator) + WALK_OFFSET))

/* The steps return the address of a value followed by its key. At the end, the key is nil. */
LJ_FUNC void lj_order_number(lua_State *L, GCobj *key);
LJ_FUNC GCfunc *lj_order_walk(lua_State *L, GCtab *t);
LJ_FUNC cTValue *lj_order_step(lua_State *L, GCfunc *walk, GCtab *t, cTValue *previous);
LJ_FUNC cTValue *lj_order_next(lua_State *L, GCtab *t, cTValue *previous);
LJ_FUNC cTValue *lj_order_any(lua_State *L, GCtab *t);

/* What the caller of `next` does with it. */
typedef enum { ORDER_STEP, ORDER_LOOP, ORDER_TEST } OrderUse;
LJ_FUNC OrderUse lj_order_use(lua_State *L, cTValue *previous);

#endif
