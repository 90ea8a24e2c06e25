/*
The module `table.heap`, with which a reload lists, copies, compares and restores many objects. The prelude's
luajit/heap.lua says what each function does. None runs a step of the collector, so new tables need no barrier.

A copy of a list of objects is a list of chunks, which are Lua arrays so that the collector sees what they hold. Each
object has one record: a header, its metatable or globals, and its values. A table's values are those of its array part,
followed by its other keys and values. For a weak table there is a weak duplicate instead.
*/

#define lib_heap_c
#define LUA_LIB

#include <math.h>

#include "lua.h"
#include "lauxlib.h"

#include "lib_order.h"
#include "lj_err.h"
#include "lj_frame.h"
#include "lj_gc.h"
#include "lj_lib.h"
#include "lj_meta.h"
#include "lj_str.h"
#include "lj_tab.h"

#include "heap_walk.h"

/* -- Records ------------------------------------------------------------------------------------------------------- */

enum { FIRST_CHUNK = 256, LARGEST_CHUNK = 1 << 16, RECORD_START = 2 };

/* The collector takes this for a number. A nil ends a chunk. */
typedef union Header {
  struct { uint32_t values, pairs; };
  TValue value;
} Header;

#define WEAK_PAIRS 0x40000000u
#define header_of(record) (*(Header *)(record))
#define is_weak(record) (header_of(record).pairs == WEAK_PAIRS)

static LJ_AINLINE MSize length_of(TValue *record)
{
  return RECORD_START + header_of(record).values + (is_weak(record) ? 0 : 2 * header_of(record).pairs);
}

typedef struct Writer {
  GCtab *chunks;
  TValue *next, *end;
  MSize count, chunk_size;
  double slots;
} Writer;

static TValue *reserve(lua_State *L, Writer *w, MSize length)
{
  if (LJ_UNLIKELY((MSize)(w->end - w->next) <= length)) {
    GCtab *chunk;
    w->chunk_size = w->chunk_size < LARGEST_CHUNK ? 2 * w->chunk_size + FIRST_CHUNK : w->chunk_size;
    chunk = lj_tab_new(L, length < w->chunk_size ? w->chunk_size : length + 1, 0);
    w->count++, w->slots += chunk->asize;
    settabV(L, lj_tab_setint(L, w->chunks, w->count), chunk);
    w->next = tvref(chunk->array), w->end = w->next + chunk->asize;
  }
  return w->next;
}

static LJ_AINLINE GCobj *context_of(GCobj *o)
{
  return is_table(o) ? gcref(o->tab.metatable) : is_function(o) ? gcref(o->fn.l.env) : NULL;
}

static LJ_AINLINE GCobj *recorded_context(TValue *record)
{
  return tvistab(record + 1) ? gcV(record + 1) : NULL;
}

static LJ_AINLINE MSize used_array(GCtab *t)
{
  MSize length = t->asize;
  while (length && tvisnil(arrayslot(t, length - 1))) length--;
  return length;
}

static void set_values(lua_State *L, GCtab *t, TValue *values, MSize count)
{
  MSize i;
  for (i = 0; i < count; i++)
    if (!tvisnil(values + i)) *lj_tab_setint(L, t, (int32_t)i) = values[i];
}

/* lj_tab_dup is for templates, and leaves out values that are tables. */
static void set_entries(lua_State *L, GCtab *t, GCtab *from)
{
  Node *node;
  set_values(L, t, tvref(from->array), from->asize);
  for (node = noderef(from->node); node <= noderef(from->node) + from->hmask; node++)
    if (!tvisnil(&node->val)) *lj_tab_set(L, t, &node->key) = node->val;
}

#define upvalue_of(o, index) (&gcref((o)->fn.l.uvptr[index])->uv)

static void write_record(lua_State *L, Writer *w, GCobj *o)
{
  GCtab *t = is_table(o) ? &o->tab : NULL;
  int weak = t && gcref(t->metatable) && weakness(L, t);
  Header header = { { weak ? 1 : t ? used_array(t) : slots_of(o), weak ? WEAK_PAIRS : 0 } };
  TValue *record = reserve(L, w, RECORD_START + header.values + (t && !weak ? 2 * (t->hmask + 1) : 0));
  TValue *next = record + RECORD_START;
  MSize i;
  if (context_of(o)) set_object(record + 1, context_of(o));
  if (weak) {
    GCtab *duplicate = lj_tab_new(L, t->asize, hsize2hbits(t->hmask));
    set_entries(L, duplicate, t);
    setgcrefr(duplicate->metatable, t->metatable);
    settabV(L, next++, duplicate);
    w->slots += 3 * slots_of(o);
  } else if (t) {
    Node *node;
    for (i = 0; i < header.values; i++) *next++ = *arrayslot(t, i);
    for (node = noderef(t->node); node <= noderef(t->node) + t->hmask; node++)
      if (!tvisnil(&node->val)) *next++ = node->key, *next++ = node->val, header.pairs++;
  } else {
    for (i = 0; i < header.values; i++) *next++ = *uvval(upvalue_of(o, i));
  }
  header_of(record) = header;
  w->next = next;
}

typedef struct Reader {
  GCtab *chunks;
  TValue *next;
  int32_t count;
} Reader;

static LJ_AINLINE TValue *read_record(lua_State *L, Reader *r)
{
  TValue *record;
  if (LJ_UNLIKELY(!r->next || tvisnil(r->next))) {
    cTValue *chunk;
    r->count++;
    chunk = lj_tab_getint(r->chunks, r->count);
    if (!chunk || !tvistab(chunk)) lj_err_callermsg(L, "this copy has been freed");
    r->next = tvref(tabV(chunk)->array);
  }
  record = r->next;
  r->next += length_of(record);
  return record;
}

/* -- Comparing and restoring --------------------------------------------------------------------------------------- */

static int has_entries_of(lua_State *L, GCtab *t, GCtab *other)
{
  Node *node;
  MSize i;
  for (i = 0; i < other->asize; i++) {
    cTValue *value = lj_tab_getint(t, (int32_t)i);
    if (!tvisnil(arrayslot(other, i)) && (!value || value->u64 != arrayslot(other, i)->u64)) return 0;
  }
  for (node = noderef(other->node); node <= noderef(other->node) + other->hmask; node++)
    if (!tvisnil(&node->val) && lj_tab_get(L, t, &node->key)->u64 != node->val.u64) return 0;
  return 1;
}

/* A table that has only been rehashed does not match. */
static LJ_AINLINE int matches(lua_State *L, GCobj *o, TValue *record)
{
  TValue *next = record + RECORD_START, *end = record + length_of(record);
  MSize i, values = header_of(record).values;
  Node *node;
  if (context_of(o) != recorded_context(record)) return 0;
  if (!is_table(o)) {
    for (i = 0; i < values; i++)
      if (next[i].u64 != uvval(upvalue_of(o, i))->u64) return 0;
    return 1;
  }
  if (is_weak(record)) return has_entries_of(L, &o->tab, tabV(next)) && has_entries_of(L, tabV(next), &o->tab);
  if (used_array(&o->tab) != values) return 0;
  for (i = 0; i < values; i++)
    if (next++->u64 != arrayslot(&o->tab, i)->u64) return 0;
  for (node = noderef(o->tab.node); node <= noderef(o->tab.node) + o->tab.hmask; node++)
    if (!tvisnil(&node->val)) {
      if (next == end || next[0].u64 != node->key.u64 || next[1].u64 != node->val.u64) return 0;
      next += 2;
    }
  return next == end;
}

/* Keys keep their nodes, so undoing and redoing a change disturbs no loop over the table. */
static void fill_table(lua_State *L, GCtab *t, TValue *record)
{
  TValue *next = record + RECORD_START, *end = record + length_of(record);
  MSize i;
  for (i = 0; i < t->asize; i++) setnilV(arrayslot(t, i));
  for (i = 0; t->hmask && i <= t->hmask; i++) setnilV(&noderef(t->node)[i].val);
  if (is_weak(record)) {
    set_entries(L, t, tabV(next));
  } else {
    set_values(L, t, next, header_of(record).values);
    for (next += header_of(record).values; next < end; next += 2) *lj_tab_set(L, t, next) = next[1];
  }
  t->nomm = 0;
  lj_gc_anybarriert(L, t);
}

static void set_upvalue(lua_State *L, GCobj *closure, MSize index, cTValue *value)
{
  GCupval *upvalue = upvalue_of(closure, index);
  *uvval(upvalue) = *value;
  lj_gc_barrier(L, upvalue, value);
}

static void restore_object(lua_State *L, GCobj *o, TValue *record)
{
  MSize i;
  if (is_table(o)) {
    setgcrefp(o->tab.metatable, recorded_context(record));
    fill_table(L, &o->tab, record);
  } else {
    setgcref(o->fn.l.env, recorded_context(record));
    lj_gc_objbarrier(L, o, recorded_context(record));
    for (i = 0; i < header_of(record).values; i++) set_upvalue(L, o, i, record + RECORD_START + i);
  }
}

/* -- The module ---------------------------------------------------------------------------------------------------- */

static int heap_copy(lua_State *L)
{
  Objects objects = check_objects(L, 1);
  Writer w = { lj_tab_new(L, 0, 0) };
  MSize i;
  for (i = 0; i < objects.count; i++) write_record(L, &w, object_at(objects, i));
  settabV(L, L->top++, w.chunks);
  setnumV(L->top++, (w.slots + objects.count) * sizeof(TValue));
  return 2;
}

static int heap_free(lua_State *L)
{
  Objects chunks = check_objects(L, 1);
  MSize i;
  for (i = 0; i < chunks.count; i++) {
    GCtab *chunk = tabV(chunks.items + i);
    lj_mem_freevec(G(L), tvref(chunk->array), chunk->asize, TValue);
    setmref(chunk->array, NULL);
    chunk->asize = 0;
    setnilV(chunks.items + i);
  }
  return 0;
}

static int heap_restore(lua_State *L)
{
  Objects objects = check_objects(L, 1);
  Reader r = { lj_lib_checktab(L, 2) };
  MSize i;
  for (i = 0; i < objects.count; i++) {
    GCobj *o = object_at(objects, i);
    TValue *record = read_record(L, &r);
    if (!matches(L, o, record)) restore_object(L, o, record);
  }
  return 0;
}

/* changed(objects, copy, visible, ignored) */
static int heap_changed(lua_State *L)
{
  Objects objects = check_objects(L, 1), ignored = check_objects(L, 4);
  Reader r = { lj_lib_checktab(L, 2) };
  Writer w = { lj_tab_new(L, 0, 0) };
  MSize visible = (MSize)lj_lib_checknum(L, 3), changed_visible = 0, i;
  List changed = { 0 };
  for (i = 0; i < ignored.count; i++) gcV(ignored.items + i)->gch.marked |= VISITED;
  for (i = 0; i < objects.count; i++) {
    GCobj *o = object_at(objects, i);
    TValue *record = read_record(L, &r);
    if (!is_visited(o) && !matches(L, o, record)) {
      memcpy(reserve(L, &w, length_of(record)), record, length_of(record) * sizeof(TValue));
      w.next += length_of(record);
      append(L, &changed, o);
      changed_visible += i < visible;
    }
  }
  for (i = 0; i < ignored.count; i++) gcV(ignored.items + i)->gch.marked &= ~VISITED;
  push_objects(L, &changed, NULL);
  settabV(L, L->top++, w.chunks);
  setnumV(L->top++, changed_visible);
  release(L, &changed);
  return 3;
}

/* unpack(count, copy, metatable_key) */
static int heap_unpack(lua_State *L)
{
  MSize count = (MSize)lj_lib_checknum(L, 1), i;
  Reader r = { lj_lib_checktab(L, 2) };
  cTValue *metatable_key = lj_lib_checkany(L, 3);
  GCtab *tables = lj_tab_new(L, count + 1, 0);
  for (i = 1; i <= count; i++) {
    TValue *record = read_record(L, &r);
    GCtab *t = lj_tab_new(L, header_of(record).values, hsize2hbits(header_of(record).pairs));
    fill_table(L, t, record);
    if (recorded_context(record)) *lj_tab_set(L, t, metatable_key) = record[1];
    settabV(L, arrayslot(tables, i), t);
  }
  settabV(L, L->top++, tables);
  return 1;
}

static LJ_AINLINE int holds_marked(GCobj *o)
{
#define is_marked(v) (is_object(v) && is_visited(gcV(v)))
  MSize i;
  Node *node;
  for (i = 0; i < (is_table(o) ? o->tab.asize : slots_of(o)); i++)
    if (is_marked(is_table(o) ? arrayslot(&o->tab, i) : uvval(upvalue_of(o, i)))) return 1;
  if (!is_table(o)) return 0;
  for (node = noderef(o->tab.node); node <= noderef(o->tab.node) + o->tab.hmask; node++)
    if (!tvisnil(&node->val) && (is_marked(&node->key) || is_marked(&node->val))) return 1;
  return 0;
}

/* select(objects, count, test, argument) */
static int heap_select(lua_State *L)
{
  static const char *const TESTS[] = { "function", "thread", "in", "holds", "has key", "has metatable", NULL };
  enum { FUNCTION, THREAD, IN, HOLDS, HAS_KEY, HAS_METATABLE };
  Objects objects = check_objects(L, 1);
  MSize count = (MSize)lj_lib_checknum(L, 2), i;
  int test = luaL_checkoption(L, 3, NULL, TESTS);
  cTValue *key = test == HAS_KEY ? lj_lib_checkany(L, 4) : NULL;
  List marked = { 0 }, found = { 0 };
  if (test == IN || test == HOLDS || test == HAS_METATABLE) mark_keys(L, lj_lib_checktab(L, 4), &marked);
  for (i = 0; i < count && i < objects.count; i++) {
    GCobj *o = test <= THREAD ? gcval(objects.items + i) : object_at(objects, i);
    if (test == FUNCTION ? tvisfunc(objects.items + i) && order_isscript(L, &o->fn)
        : test == THREAD ? tvisthread(objects.items + i)
        : test == IN ? is_visited(o)
        : test == HOLDS ? holds_marked(o)
        : test == HAS_KEY ? is_table(o) && !tvisnil(lj_tab_get(L, &o->tab, key))
        : is_table(o) && context_of(o) && is_visited(context_of(o)))
      append(L, &found, o);
  }
  push_objects(L, &found, NULL);
  release(L, &marked), release(L, &found);
  return 1;
}

/* call_site() */
static int heap_call_site(lua_State *L)
{
  enum { FRAMES = 12 };
  TValue *frame = L->base - 1;
  uint64_t digest = 0;
  int depth;
  for (depth = 0; depth < FRAMES && frame > tvref(L->stack) + LJ_FR2; depth++) {
    mix(&digest, (uint64_t)frame_ftsz(frame));
    frame = frame_islua(frame) ? frame_prevl(frame) : frame_prevd(frame);
  }
  setnumV(L->top++, (double)(digest >> 11));
  return 1;
}

/* set_constant(prototype, index, text), with the negative index that `jit.util.funck` takes. */
static int heap_set_constant(lua_State *L)
{
  GCproto *proto = protoV(lj_lib_checkany(L, 1));
  GCstr *text = lj_lib_checkstr(L, 3);
  setgcref(mref(proto->k, GCRef)[lj_lib_checkint(L, 2)], obj2gco(text));
  lj_gc_objbarrier(L, proto, text);
  return 0;
}

int luaopen_table_heap(lua_State *L)
{
  static const luaL_Reg FUNCTIONS[] = {
    { "reach", heap_reach }, { "data_under", heap_data_under }, { "made_since", heap_made_since },
    { "copy", heap_copy }, { "free", heap_free }, { "restore", heap_restore }, { "changed", heap_changed },
    { "unpack", heap_unpack }, { "select", heap_select }, { "call_site", heap_call_site },
    { "set_constant", heap_set_constant }, { NULL, NULL }
  };
  luaL_newlib(L, FUNCTIONS);
  return 1;
}
