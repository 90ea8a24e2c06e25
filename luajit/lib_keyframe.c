/*
The module `table.keyframe`, which copies all that Lua can reach, and later puts it back in place. Unlike a reload's
snapshot, it takes coroutines, and keeps each table's layout, so the game goes on exactly as it did.

The copy is a list of records outside Lua's heap, one for each object. A Lua array of anchors keeps those objects alive.
A weak table is copied to a weak duplicate, or each keyframe would keep its garbage alive for the next.

An upvalue that was open may have been closed since. So restoring closes all those of a coroutine, and opens new ones.
*/

#define lib_keyframe_c
#define LUA_LIB

#include "lua.h"
#include "lauxlib.h"

#include "debugging.h"
#include "lj_err.h"
#include "lj_func.h"
#include "lj_gc.h"
#include "lj_lib.h"
#include "lj_meta.h"
#include "lj_state.h"
#include "lj_str.h"
#include "lj_tab.h"

/* A bit of `marked` that the collector leaves alone. */
#define VISITED 0x80
#define serial_of(o) ((o)->gch.serial)

enum { LOOK_AHEAD = 8 };

typedef struct Buffer {
  char *bytes;
  size_t length, capacity;
} Buffer;

#define items_of(buffer, type) ((type *)(buffer).bytes)
#define count_of(buffer, type) ((buffer).length / sizeof(type))

/* Running out of memory here would leave marks on objects, which nothing could recover from. */
static LJ_AINLINE void *extend(Buffer *buffer, size_t length)
{
  if (LJ_UNLIKELY(buffer->length + length > buffer->capacity)) {
    buffer->capacity = 2 * (buffer->length + length) + 4096;
    if (!(buffer->bytes = realloc(buffer->bytes, buffer->capacity))) abort();
  }
  buffer->length += length;
  return buffer->bytes + buffer->length - length;
}

/* Followed by its array and its nodes. */
typedef struct TableRecord {
  GCobj *object;
  GCRef metatable;
  Node *node;
  uint32_t asize, hmask, freetop, serial;
} TableRecord;

/* Followed by a C function's upvalues, or a Lua function's `Link`s. */
typedef struct FunctionRecord {
  GCobj *object;
  GCRef env;
  uint64_t serial;
} FunctionRecord;

/* A closed upvalue, or with the lowest bit set, twice the index of an `OpenRecord`. */
typedef uint64_t Link;

typedef struct UpvalueRecord {
  GCobj *object;
  TValue value;
} UpvalueRecord;

/* Followed by its slots. */
typedef struct ThreadRecord {
  GCobj *object;
  uint32_t size, base, top, status;
  uint64_t serial;
} ThreadRecord;

typedef struct OpenRecord {
  GCupval *upvalue; /* The latest that has stood for it. */
  lua_State *thread;
  uint32_t slot, dhash, immutable;
} OpenRecord;

typedef struct WeakRecord {
  GCtab *table, *duplicate;
  uint32_t serial;
} WeakRecord;

typedef struct Keyframe {
  Buffer records, threads, opens, weaks;
  uint32_t order_serial;
} Keyframe;

/* -- Copying ------------------------------------------------------------------------------------------------------- */

typedef struct Copier {
  lua_State *L;
  Keyframe *keyframe;
  Buffer found, links;
  size_t copied; /* How many of `found` are done with. */
} Copier;

static LJ_AINLINE void visit(Copier *c, GCobj *o)
{
  if (o && !(o->gch.marked & VISITED)) {
    o->gch.marked |= VISITED;
    *(GCobj **)extend(&c->found, sizeof o) = o;
  }
}

#define visit_value(c, v) do { if (tvisgcv(v)) visit(c, gcV(v)); } while (0)

static void copy_values(Copier *c, Buffer *buffer, TValue *values, size_t count)
{
  TValue *copy = extend(buffer, count * sizeof(TValue));
  size_t i;
  for (i = 0; i < count; i++) {
    copy[i] = values[i];
    visit_value(c, values + i);
  }
}

static void copy_table(Copier *c, GCtab *t)
{
  cTValue *mode = lj_meta_fast(c->L, tabref(t->metatable), MM_mode);
  int weak_keys = mode && tvisstr(mode) && strchr(strVdata(mode), 'k');
  int weak_values = mode && tvisstr(mode) && strchr(strVdata(mode), 'v');
  Node *first = noderef(t->node), *node;
  MSize i;
  visit(c, gcref(t->metatable));
  if (weak_keys || weak_values) {
    *(WeakRecord *)extend(&c->keyframe->weaks, sizeof(WeakRecord)) = (WeakRecord){ t, NULL, serial_of(obj2gco(t)) };
    for (i = 0; i < t->asize && !weak_values; i++) visit_value(c, arrayslot(t, i));
  } else {
    Buffer *records = &c->keyframe->records;
    size_t node_bytes = t->hmask ? (t->hmask + 1) * sizeof(Node) : 0;
    *(TableRecord *)extend(records, sizeof(TableRecord)) =
      (TableRecord){ obj2gco(t), t->metatable, first, t->asize, t->hmask, t->freetop, serial_of(obj2gco(t)) };
    copy_values(c, records, tvref(t->array), t->asize);
    memcpy(extend(records, node_bytes), first, node_bytes);
  }
  for (node = first; t->hmask && node <= first + t->hmask; node++)
    if (!tvisnil(&node->val)) {
      if (!weak_keys) visit_value(c, &node->key);
      if (!weak_values) visit_value(c, &node->val);
    }
}

static void copy_upvalue(Copier *c, GCupval *upvalue)
{
  *(UpvalueRecord *)extend(&c->keyframe->records, sizeof(UpvalueRecord)) =
    (UpvalueRecord){ obj2gco(upvalue), *uvval(upvalue) };
  visit_value(c, uvval(upvalue));
}

static void copy_function(Copier *c, GCfunc *fn)
{
  Buffer *records = &c->keyframe->records;
  MSize i;
  *(FunctionRecord *)extend(records, sizeof(FunctionRecord)) =
    (FunctionRecord){ obj2gco(fn), fn->c.env, serial_of(obj2gco(fn)) };
  visit(c, gcref(fn->c.env));
  if (!isluafunc(fn)) return copy_values(c, records, fn->c.upvalue, fn->c.nupvalues);
  if (debugging_has_file(proto_chunkname(funcproto(fn)))) visit(c, obj2gco(funcproto(fn)));
  for (i = 0; i < fn->l.nupvalues; i++) {
    GCobj *upvalue = gcref(fn->l.uvptr[i]);
    if (!upvalue->uv.closed) *(size_t *)extend(&c->links, sizeof(size_t)) = records->length;
    *(Link *)extend(records, sizeof(Link)) = (Link)upvalue;
    visit(c, upvalue);
  }
}

#define constants_of(proto) (mref((proto)->k, GCRef) - (proto)->sizekgc)

/* A reload renames the string constants of code that is still running. */
static void copy_prototype(Copier *c, GCproto *proto)
{
  GCRef *record = extend(&c->keyframe->records, (1 + proto->sizekgc) * sizeof(GCRef));
  MSize i;
  setgcref(record[0], obj2gco(proto));
  for (i = 0; i < proto->sizekgc; i++) visit(c, gcref(record[1 + i] = constants_of(proto)[i]));
}

static void copy_thread(Copier *c, lua_State *thread)
{
  TValue *stack = tvref(thread->stack);
  GCobj *open;
  *(ThreadRecord *)extend(&c->keyframe->threads, sizeof(ThreadRecord)) = (ThreadRecord){
    obj2gco(thread), thread->stacksize, thread->base - stack, thread->top - stack, thread->status,
    serial_of(obj2gco(thread))
  };
  copy_values(c, &c->keyframe->threads, stack, thread->top - stack);
  for (open = gcref(thread->openupval); open; open = gcnext(open))
    *(OpenRecord *)extend(&c->keyframe->opens, sizeof(OpenRecord)) =
      (OpenRecord){ &open->uv, thread, uvval(&open->uv) - stack, open->uv.dhash, open->uv.immutable };
}

/* Each open upvalue lends its hash for a moment, to hold its index. */
static void link_open_upvalues(Copier *c)
{
  OpenRecord *opens = items_of(c->keyframe->opens, OpenRecord);
  size_t count = count_of(c->keyframe->opens, OpenRecord), i;
  for (i = 0; i < count; i++) opens[i].upvalue->dhash = i;
  for (i = 0; i < count_of(c->links, size_t); i++) {
    Link *link = (Link *)(c->keyframe->records.bytes + items_of(c->links, size_t)[i]);
    GCupval *upvalue = (GCupval *)*link;
    if (upvalue->dhash < count && opens[upvalue->dhash].upvalue == upvalue) *link = 2 * (Link)upvalue->dhash + 1;
  }
  for (i = 0; i < count; i++) opens[i].upvalue->dhash = opens[i].dhash;
}

static void copy_reachable(Copier *c)
{
  while (c->copied < count_of(c->found, GCobj *)) {
    size_t i = c->copied++;
    GCobj **found = items_of(c->found, GCobj *), *o = found[i];
    if (i + LOOK_AHEAD < count_of(c->found, GCobj *) && found[i + LOOK_AHEAD]->gch.gct == ~LJ_TTAB) {
      __builtin_prefetch(noderef(found[i + LOOK_AHEAD]->tab.node));
      __builtin_prefetch(tvref(found[i + LOOK_AHEAD]->tab.array));
    }
    switch (o->gch.gct) {
    case ~LJ_TTAB: copy_table(c, &o->tab); break;
    case ~LJ_TFUNC: copy_function(c, &o->fn); break;
    case ~LJ_TUPVAL: copy_upvalue(c, &o->uv); break;
    case ~LJ_TPROTO: copy_prototype(c, &o->pt); break;
    case ~LJ_TTHREAD: copy_thread(c, &o->th); break;
    }
  }
}

static void set_entries(lua_State *L, GCtab *t, GCtab *from)
{
  Node *node;
  int32_t i;
  for (i = 0; i < (int32_t)from->asize; i++)
    if (!tvisnil(arrayslot(from, i))) *lj_tab_setint(L, t, i) = *arrayslot(from, i);
  for (node = noderef(from->node); node <= noderef(from->node) + from->hmask; node++)
    if (!tvisnil(&node->val)) *lj_tab_set(L, t, &node->key) = node->val;
  setgcrefr(t->metatable, from->metatable);
  t->nomm = 0;
}

static GCtab *anchor(Copier *c)
{
  size_t count = count_of(c->found, GCobj *), weak_count = count_of(c->keyframe->weaks, WeakRecord), i;
  GCtab *anchors = lj_tab_new(c->L, count + weak_count, 0);
  for (i = 0; i < count; i++) {
    GCobj *o = items_of(c->found, GCobj *)[i];
    o->gch.marked &= ~VISITED;
    setgcVraw(arrayslot(anchors, i), o, ~(uint32_t)o->gch.gct);
  }
  for (i = 0; i < weak_count; i++) {
    WeakRecord *weak = items_of(c->keyframe->weaks, WeakRecord) + i;
    weak->duplicate = lj_tab_new(c->L, weak->table->asize, hsize2hbits(weak->table->hmask));
    set_entries(c->L, weak->duplicate, weak->table);
    settabV(c->L, arrayslot(anchors, count + i), weak->duplicate);
  }
  return anchors;
}

static void empty(Keyframe *keyframe)
{
  free(keyframe->records.bytes), free(keyframe->threads.bytes);
  free(keyframe->opens.bytes), free(keyframe->weaks.bytes);
  memset(keyframe, 0, sizeof *keyframe);
}

static int keyframe_free(lua_State *L)
{
  empty(lua_touserdata(L, 1));
  return 0;
}

/* Hides an object from the walk, or has it walked next. */
static void hold_back(Copier *c, GCobj *o, int is_held_back)
{
  o->gch.marked = is_held_back ? o->gch.marked | VISITED : o->gch.marked & ~VISITED;
  if (!is_held_back) visit(c, o);
}

static void hold_back_keys(Copier *c, GCtab *set, int is_held_back)
{
  Node *node;
  for (node = noderef(set->node); node <= noderef(set->node) + set->hmask; node++)
    if (!tvisnil(&node->val)) hold_back(c, gcV(&node->key), is_held_back);
}

/* take(excluded, last). What only `last` and the excluded objects lead to is left out. */
static int keyframe_take(lua_State *L)
{
  GCtab *excluded = lj_lib_checktab(L, 1);
  GCobj *last = obj2gco(lj_lib_checktab(L, 2));
  Keyframe *keyframe = memset(lua_newuserdata(L, sizeof(Keyframe)), 0, sizeof(Keyframe)), unwanted = { { 0 } };
  Copier c = { L, keyframe };
  size_t links;
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_setmetatable(L, -2);
  visit(&c, obj2gco(mainthread(G(L))));
  c.copied = 1;
  hold_back_keys(&c, excluded, 1), hold_back(&c, last, 1);
  visit(&c, gcref(mainthread(G(L))->env));
  visit(&c, gcref(basemt_it(G(L), LJ_TSTR)));
  copy_reachable(&c);

  c.keyframe = &unwanted, links = c.links.length;
  hold_back_keys(&c, excluded, 0);
  copy_reachable(&c);
  empty(&unwanted);

  c.keyframe = keyframe, c.links.length = links;
  hold_back(&c, last, 0);
  copy_reachable(&c);
  link_open_upvalues(&c);
  keyframe->order_serial = G(L)->order_serial;
  settabV(L, L->top++, anchor(&c));
  lua_setfenv(L, -2);
  keyframe->records.bytes = realloc(keyframe->records.bytes, keyframe->records.length);
  setnumV(L->top++, keyframe->records.length + keyframe->threads.length + c.found.length);
  free(c.found.bytes), free(c.links.bytes);
  return 2;
}

/* -- Restoring ----------------------------------------------------------------------------------------------------- */

static void resize_table(lua_State *L, GCtab *t, const TableRecord *record)
{
  /* An array that still lies inside its table has room for every size that it has had. */
  if (t->asize != record->asize && t->colo <= 0)
    setmref(t->array, lj_mem_realloc(L, t->asize ? tvref(t->array) : NULL, t->asize * sizeof(TValue),
                                     record->asize * sizeof(TValue)));
  t->asize = record->asize;
  if (t->hmask == record->hmask) return;
  if (t->hmask) lj_mem_freevec(G(L), noderef(t->node), t->hmask + 1, Node);
  setmref(t->node, record->hmask ? lj_mem_newvec(L, record->hmask + 1, Node) : &G(L)->nilnode);
  t->hmask = record->hmask;
}

static char *restore_table(lua_State *L, TableRecord *record)
{
  GCtab *t = &record->object->tab;
  TValue *array = (TValue *)(record + 1);
  Node *saved = (Node *)(array + record->asize), *node;
  MSize node_count = record->hmask ? record->hmask + 1 : 0, i;
  resize_table(L, t, record);
  if (record->asize) memcpy(tvref(t->array), array, record->asize * sizeof(TValue));
  for (i = 0, node = noderef(t->node); i < node_count; i++) {
    node[i] = saved[i];
    if (nextnode(saved + i)) setmref(node[i].next, node + (nextnode(saved + i) - record->node));
  }
  t->metatable = record->metatable, t->freetop = record->freetop, t->seal = 0, t->nomm = 0;
  serial_of(record->object) = record->serial;
  lj_gc_anybarriert(L, t);
  return (char *)(saved + node_count);
}

static char *restore_function(lua_State *L, Keyframe *keyframe, FunctionRecord *record)
{
  GCfunc *fn = &record->object->fn;
  TValue *values = (TValue *)(record + 1);
  MSize i;
  fn->c.env = record->env, serial_of(record->object) = record->serial;
  lj_gc_objbarrier(L, fn, gcref(record->env));
  for (i = 0; i < fn->c.nupvalues; i++)
    if (isluafunc(fn)) {
      Link link = ((Link *)values)[i];
      GCupval *upvalue = link & 1 ? items_of(keyframe->opens, OpenRecord)[link / 2].upvalue : (GCupval *)link;
      setgcref(fn->l.uvptr[i], obj2gco(upvalue));
      lj_gc_objbarrier(L, fn, upvalue);
    } else {
      fn->c.upvalue[i] = values[i];
      lj_gc_barrier(L, fn, values + i);
    }
  return (char *)(values + fn->c.nupvalues);
}

static char *restore_upvalue(lua_State *L, UpvalueRecord *record)
{
  *uvval(&record->object->uv) = record->value;
  lj_gc_barrier(L, record->object, &record->value);
  return (char *)(record + 1);
}

static char *restore_prototype(lua_State *L, GCRef *record)
{
  GCproto *proto = &gcref(record[0])->pt;
  MSize i;
  for (i = 0; i < proto->sizekgc; i++) {
    constants_of(proto)[i] = record[1 + i];
    lj_gc_objbarrier(L, proto, gcref(record[1 + i]));
  }
  return (char *)(record + 1 + proto->sizekgc);
}

/* It needs no barrier, as the collector looks at every thread again before it sweeps. */
static char *restore_thread(lua_State *L, ThreadRecord *record)
{
  lua_State *thread = &record->object->th;
  TValue *stack = tvref(thread->stack);
  MSize i;
  lj_func_closeuv(thread, stack);
  stack = lj_mem_realloc(L, stack, thread->stacksize * sizeof(TValue), record->size * sizeof(TValue));
  memcpy(stack, record + 1, record->top * sizeof(TValue));
  for (i = record->top; i < record->size; i++) setnilV(stack + i);
  setmref(thread->stack, stack);
  setmref(thread->maxstack, stack + record->size - LJ_STACK_EXTRA - 1);
  thread->stacksize = record->size, thread->status = record->status;
  thread->base = stack + record->base, thread->top = stack + record->top;
  serial_of(record->object) = record->serial;
  return (char *)((TValue *)(record + 1) + record->top);
}

/* A thread's list is sorted from the top down, as are the records, so going through them backwards needs no search. */
static void reopen_upvalues(lua_State *L, Keyframe *keyframe)
{
  size_t i = count_of(keyframe->opens, OpenRecord);
  while (i--) {
    OpenRecord *open = items_of(keyframe->opens, OpenRecord) + i;
    open->upvalue = lj_func_openuv(open->thread, tvref(open->thread->stack) + open->slot);
    open->upvalue->dhash = open->dhash, open->upvalue->immutable = open->immutable;
  }
}

/* restore(keyframe) */
static int keyframe_restore(lua_State *L)
{
  Keyframe *keyframe = lua_touserdata(L, 1);
  char *at;
  size_t i;
  for (at = keyframe->threads.bytes; at < keyframe->threads.bytes + keyframe->threads.length;)
    at = restore_thread(L, (ThreadRecord *)at);
  reopen_upvalues(L, keyframe);
  for (at = keyframe->records.bytes; at < keyframe->records.bytes + keyframe->records.length;)
    switch ((*(GCobj **)at)->gch.gct) {
    case ~LJ_TTAB: at = restore_table(L, (TableRecord *)at); break;
    case ~LJ_TFUNC: at = restore_function(L, keyframe, (FunctionRecord *)at); break;
    case ~LJ_TUPVAL: at = restore_upvalue(L, (UpvalueRecord *)at); break;
    default: at = restore_prototype(L, (GCRef *)at);
    }
  for (i = 0; i < count_of(keyframe->weaks, WeakRecord); i++) {
    WeakRecord *weak = items_of(keyframe->weaks, WeakRecord) + i;
    lj_tab_clear(weak->table);
    set_entries(L, weak->table, weak->duplicate);
    serial_of(obj2gco(weak->table)) = weak->serial;
    lj_gc_anybarriert(L, weak->table);
  }
  /* Only the order of serial numbers matters, and an object that was left out may have a later one. */
  if (G(L)->order_serial < keyframe->order_serial) G(L)->order_serial = keyframe->order_serial;
  return 0;
}

int luaopen_table_keyframe(lua_State *L)
{
  static const luaL_Reg FUNCTIONS[] = {
    { "take", keyframe_take }, { "restore", keyframe_restore }, { "free", keyframe_free }, { NULL, NULL }
  };
  lua_newtable(L);
  lua_newtable(L);
  lua_pushcfunction(L, keyframe_free);
  lua_setfield(L, -2, "__gc");
  luaL_setfuncs(L, FUNCTIONS, 1);
  return 1;
}
