/*
The module `table.heap`, with which a reload lists, copies, compares and restores many objects. The prelude's
luajit/heap.lua says what each function does. The collector never runs in the midst of one, so new tables need no
barrier.

A copy of a list of objects is a list of chunks, which are Lua arrays so that the collector sees what they hold. Each
object has one record: a header, its metatable or globals, its array part or upvalues, its other values, and their keys.
The keys are left out if they are those of the record before, which halves the size of a list of like tables. A weak
table has a weak duplicate as its only value.
*/

#define lib_heap_c
#define LUA_LIB

#include <math.h>

#include "lua.h"
#include "lauxlib.h"

#include "lib_order.h"
#include "lj_debug.h"
#include "lj_dispatch.h"
#include "lj_err.h"
#include "lj_frame.h"
#include "lj_gc.h"
#include "lj_lib.h"
#include "lj_meta.h"
#include "lj_str.h"
#include "lj_tab.h"

#include "heap_views.h"
#include "heap_walk.h"
#include "heap_usage.h"

/* -- Records ------------------------------------------------------------------------------------------------------- */

enum { FIRST_CHUNK = 256, LARGEST_CHUNK = 1 << 16 };

/* The collector takes this for a number. A nil ends a chunk. */
typedef union Header {
  struct {
    uint32_t items : 28, first_index : 1, has_context : 1, has_keys : 1, is_weak : 1;
    uint32_t pairs;
  };
  TValue value;
} Header;

typedef struct Record {
  Header header;
  GCobj *context; /* The metatable or the globals. */
  TValue *items, *values, *keys;
} Record;

typedef struct Writer {
  GCtab *chunks;
  TValue *next, *end, *keys;
  MSize count, chunk_size, key_count;
  double slots;
} Writer;

/* Makes room for a record with at most this many pairs, and writes all that comes before them. */
static TValue *begin_record(lua_State *L, Writer *w, const Record *record, MSize pairs)
{
  MSize length = 2 + record->header.items + 2 * pairs, i;
  TValue *start;
  if (LJ_UNLIKELY((MSize)(w->end - w->next) <= length)) {
    GCtab *chunk;
    w->chunk_size = w->chunk_size < LARGEST_CHUNK ? 2 * w->chunk_size + FIRST_CHUNK : w->chunk_size;
    chunk = lj_tab_new(L, length < w->chunk_size ? w->chunk_size : length + 1, 0);
    w->count++, w->slots += chunk->asize;
    settabV(L, lj_tab_setint(L, w->chunks, w->count), chunk);
    w->next = tvref(chunk->array), w->end = w->next + chunk->asize;
  }
  start = w->next++;
  *(Header *)start = record->header;
  ((Header *)start)->has_context = record->context != NULL;
  if (record->context) set_object(w->next++, record->context);
  for (i = 0; record->items && i < record->header.items; i++) *w->next++ = record->items[i];
  return start;
}

static LJ_AINLINE GCobj *context_of(GCobj *o)
{
  return is_table(o) ? gcref(o->tab.metatable) : is_function(o) ? gcref(o->fn.l.env) : NULL;
}

static LJ_AINLINE MSize used_array(GCtab *t)
{
  MSize length = t->asize;
  while (length && tvisnil(arrayslot(t, length - 1))) length--;
  return length;
}

static void set_values(lua_State *L, GCtab *t, int32_t first_index, TValue *values, MSize count)
{
  int32_t index;
  for (index = first_index; index < first_index + (int32_t)count; index++, values++)
    if (!tvisnil(values)) *lj_tab_setint(L, t, index) = *values;
}

/* lj_tab_dup is for templates, and leaves out values that are tables. */
static void set_entries(lua_State *L, GCtab *t, GCtab *from)
{
  Node *node;
  set_values(L, t, 0, tvref(from->array), from->asize);
  for (node = noderef(from->node); node <= noderef(from->node) + from->hmask; node++)
    if (!tvisnil(&node->val)) *lj_tab_set(L, t, &node->key) = node->val;
}

#define upvalue_of(o, index) (&gcref((o)->fn.l.uvptr[index])->uv)

static void write_pairs(Writer *w, Header *header, GCtab *t)
{
  Node *first = noderef(t->node), *node;
  MSize count = 0;
  int has_same_keys = 1;
  for (node = first; node <= first + t->hmask; node++)
    if (!tvisnil(&node->val)) {
      has_same_keys = has_same_keys && count < w->key_count && w->keys[count].u64 == node->key.u64;
      *w->next++ = node->val, count++;
    }
  header->pairs = count, header->has_keys = !has_same_keys;
  if (has_same_keys) return;
  w->keys = w->next, w->key_count = count;
  for (node = first; node <= first + t->hmask; node++)
    if (!tvisnil(&node->val)) *w->next++ = node->key;
}

static void write_object(lua_State *L, Writer *w, GCobj *o)
{
  Record record = { .context = context_of(o) };
  GCtab *t = &o->tab;
  MSize i;
  if (!is_table(o)) {
    record.header.items = slots_of(o);
    begin_record(L, w, &record, 0);
    for (i = 0; i < record.header.items; i++) *w->next++ = *uvval(upvalue_of(o, i));
  } else if (record.context && weakness(L, t)) {
    GCtab *duplicate = lj_tab_new(L, t->asize, hsize2hbits(t->hmask));
    set_entries(L, duplicate, t);
    setgcrefr(duplicate->metatable, t->metatable);
    record.header.items = record.header.is_weak = 1;
    begin_record(L, w, &record, 0);
    settabV(L, w->next++, duplicate);
    w->slots += 3 * slots_of(o);
  } else {
    MSize used = used_array(t);
    record.header.first_index = used && tvisnil(arrayslot(t, 0));
    record.header.items = used - record.header.first_index, record.items = arrayslot(t, record.header.first_index);
    write_pairs(w, (Header *)begin_record(L, w, &record, t->hmask + 1), t);
  }
}

static void write_record(lua_State *L, Writer *w, Record record)
{
  MSize pairs = record.header.pairs, i;
  record.header.has_keys = 1;
  begin_record(L, w, &record, pairs);
  for (i = 0; i < pairs; i++) w->next[i] = record.values[i], w->next[pairs + i] = record.keys[i];
  w->next += 2 * pairs;
}

typedef struct Reader {
  GCtab *chunks;
  TValue *next, *keys;
  int32_t count;
} Reader;

static LJ_AINLINE Record read_record(lua_State *L, Reader *r)
{
  Record record;
  if (LJ_UNLIKELY(!r->next || tvisnil(r->next))) {
    cTValue *chunk;
    r->count++;
    chunk = lj_tab_getint(r->chunks, r->count);
    if (!chunk || !tvistab(chunk)) lj_err_callermsg(L, "this copy has been freed");
    r->next = tvref(tabV(chunk)->array);
  }
  record.header = *(Header *)r->next++;
  record.context = record.header.has_context ? gcV(r->next) : NULL;
  record.items = r->next + record.header.has_context, record.values = record.items + record.header.items;
  r->next = record.values + record.header.pairs;
  if (record.header.has_keys) r->keys = r->next, r->next += record.header.pairs;
  record.keys = r->keys;
  return record;
}

/* -- Comparing and restoring --------------------------------------------------------------------------------------- */

/* A table that has only been rehashed does not match. */
static LJ_AINLINE int matches(lua_State *L, GCobj *o, const Record *record)
{
  MSize items = record->header.items, first = record->header.first_index, i;
  GCtab *t = &o->tab;
  Node *node;
  if (context_of(o) != record->context) return 0;
  if (!is_table(o)) {
    for (i = 0; i < items; i++)
      if (record->items[i].u64 != uvval(upvalue_of(o, i))->u64) return 0;
    return 1;
  }
  if (record->header.is_weak) return maps_to(L, t, tabV(record->items), NULL);
  if (used_array(t) != first + items || (first && !tvisnil(arrayslot(t, 0)))) return 0;
  for (i = 0; i < items; i++)
    if (record->items[i].u64 != arrayslot(t, first + i)->u64) return 0;
  for (i = 0, node = noderef(t->node); node <= noderef(t->node) + t->hmask; node++)
    if (!tvisnil(&node->val)) {
      if (i == record->header.pairs || record->keys[i].u64 != node->key.u64) return 0;
      if (record->values[i++].u64 != node->val.u64) return 0;
    }
  return i == record->header.pairs;
}

/* Keys keep their nodes, so undoing and redoing a change disturbs no loop over the table. */
static void fill_table(lua_State *L, GCtab *t, const Record *record)
{
  MSize i;
  for (i = 0; i < t->asize; i++) setnilV(arrayslot(t, i));
  for (i = 0; t->hmask && i <= t->hmask; i++) setnilV(&noderef(t->node)[i].val);
  if (record->header.is_weak)
    set_entries(L, t, tabV(record->items));
  else
    set_values(L, t, record->header.first_index, record->items, record->header.items);
  for (i = 0; i < record->header.pairs; i++) *lj_tab_set(L, t, record->keys + i) = record->values[i];
  t->nomm = 0;
  lj_gc_anybarriert(L, t);
}

static void restore_object(lua_State *L, GCobj *o, const Record *record)
{
  MSize i;
  if (is_table(o)) {
    setgcrefp(o->tab.metatable, record->context);
    fill_table(L, &o->tab, record);
    return;
  }
  setgcref(o->fn.l.env, record->context);
  lj_gc_objbarrier(L, o, record->context);
  for (i = 0; i < record->header.items; i++) {
    *uvval(upvalue_of(o, i)) = record->items[i];
    lj_gc_barrier(L, upvalue_of(o, i), record->items + i);
  }
}

/* -- The module ---------------------------------------------------------------------------------------------------- */

static int heap_copy(lua_State *L)
{
  Objects objects = check_objects(L, 1);
  Writer w = { lj_tab_new(L, 0, 0) };
  MSize i;
  for (i = 0; i < objects.count; i++) write_object(L, &w, object_at(objects, i));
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
    Record record = read_record(L, &r);
    if (!matches(L, o, &record)) restore_object(L, o, &record);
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
    Record record = read_record(L, &r);
    if (!is_visited(o) && !matches(L, o, &record)) {
      write_record(L, &w, record);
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
    Record record = read_record(L, &r);
    GCtab *t = lj_tab_new(L, record.header.first_index + record.header.items, hsize2hbits(record.header.pairs));
    fill_table(L, t, &record);
    if (record.context) set_object(lj_tab_set(L, t, metatable_key), record.context);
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

static LJ_AINLINE int has_marked_key(GCtab *t)
{
  Node *node;
  for (node = noderef(t->node); node <= noderef(t->node) + t->hmask; node++)
    if (!tvisnil(&node->val) && tvisstr(&node->key) && is_visited(gcV(&node->key))) return 1;
  return 0;
}

/* select(objects, count, test, set) */
static int heap_select(lua_State *L)
{
  static const char *const TESTS[] = { "function", "thread", "in", "holds", "has key", "has metatable", NULL };
  enum { FUNCTION, THREAD, IS_IN, HOLDS, HAS_KEY, HAS_METATABLE };
  Objects objects = check_objects(L, 1);
  MSize count = (MSize)lj_lib_checknum(L, 2), i;
  int test = luaL_checkoption(L, 3, NULL, TESTS);
  List marked = { 0 }, found = { 0 };
  if (test > THREAD) mark_keys(L, lj_lib_checktab(L, 4), &marked);
  for (i = 0; i < count && i < objects.count; i++) {
    GCobj *o = test <= THREAD ? gcval(objects.items + i) : object_at(objects, i);
    if (test == FUNCTION ? tvisfunc(objects.items + i) && order_isscript(L, &o->fn)
        : test == THREAD ? tvisthread(objects.items + i)
        : test == IS_IN ? is_visited(o)
        : test == HOLDS ? holds_marked(o)
        : test == HAS_KEY ? is_table(o) && has_marked_key(&o->tab)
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
    /* Compiled code calls a C function through a continuation, which holds the place that it returns to. */
    mix(&digest, frame_iscont(frame) ? (uint64_t)frame_contpc(frame) : (uint64_t)frame_ftsz(frame));
    frame = frame_islua(frame) ? frame_prevl(frame) : frame_prevd(frame);
  }
  setnumV(L->top++, (double)(digest >> 11));
  return 1;
}

/* is_compiled_in(set) */
static int heap_is_compiled_in(lua_State *L)
{
  int is_found = 0;
#if LJ_HASJIT
  jit_State *J = L2J(L);
  List marked = { 0 };
  TraceNo number;
  IRRef ref;
  mark_keys(L, lj_lib_checktab(L, 1), &marked);
  for (number = 1; number < J->sizetrace && !is_found; number++) {
    GCtrace *trace = (GCtrace *)gcref(J->trace[number]);
    for (ref = trace ? trace->nk : REF_TRUE; ref < REF_TRUE; ref++) {
      IRIns *constant = &trace->ir[ref];
      is_found |= constant->o == IR_KGC && is_function(ir_kgc(constant)) && is_visited(ir_kgc(constant));
      ref += irt_is64(constant->t) && constant->o != IR_KNULL;
    }
  }
  release(L, &marked);
#endif
  setboolV(L->top++, is_found);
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

/* make_variable(closure, index) */
static int heap_make_variable(lua_State *L)
{
  GCupval *upvalue = upvalue_of(obj2gco(lj_lib_checkfunc(L, 1)), lj_lib_checkint(L, 2) - 1);
  setboolV(L->top++, upvalue->immutable);
  upvalue->immutable = 0;
  return 1;
}

int luaopen_table_heap(lua_State *L)
{
  static const luaL_Reg FUNCTIONS[] = {
    { "reach", heap_reach }, { "data_under", heap_data_under }, { "made_since", heap_made_since },
    { "copy", heap_copy }, { "free", heap_free }, { "restore", heap_restore }, { "changed", heap_changed },
    { "unpack", heap_unpack }, { "select", heap_select }, { "call_site", heap_call_site },
    { "is_compiled_in", heap_is_compiled_in }, { "set_constant", heap_set_constant },
    { "maps_to", heap_maps_to }, { "mapped_copy", heap_mapped_copy }, { "find_in", heap_find_in },
    { "weigh", heap_weigh }, { "make_variable", heap_make_variable }, { NULL, NULL }
  };
  luaL_newlib(L, FUNCTIONS);
  return 1;
}
