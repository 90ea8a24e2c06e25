/*
The module `table.order`: table traversal in an order that depends on no address. Numbers ascend, then come strings by
their bytes, false, true, entities by age, and other objects by the serial number that they got when a script first used
them as a key.

A walk is an iterator over the sorted keys that a table had when the walk was asked for. Its keys never change, so
loops share it. Walks are cached weakly, and checked against the table before each use, so no store needs a hook and
the cache cannot change a result. Small tables find theirs by their set of keys. A large table has its own, and when
its keys change only the new ones are sorted.

`next` cannot afford that check at each step, so it seals a large table: it erases the dead keys, after which a key that
the walk lacks can only arrive through lj_tab_newkey, which breaks the seal. It reads the array part directly.
*/

#define lib_order_c
#define LUA_LIB

#include "lua.h"
#include "lauxlib.h"

#include "lib_order.h"
#include "lj_bc.h"
#include "lj_buf.h"
#include "lj_err.h"
#include "lj_ff.h"
#include "lj_frame.h"
#include "lj_func.h"
#include "lj_gc.h"
#include "lj_lib.h"
#include "lj_str.h"
#include "lj_tab.h"

/* The serial number lies in padding, which these objects have only with 64-bit references. */
LJ_STATIC_ASSERT(LJ_GC64 && offsetof(GChead, serial) == 12);
LJ_STATIC_ASSERT(offsetof(GCtab, array) == 16 && offsetof(GCfuncL, env) == 16 && offsetof(lua_State, glref) == 16);

enum {
  MAX_SHARED_KEYS = 16,
  SHARED_WALK_BITS = 12,
  /* Up to this many nodes, `next` searches them all. */
  MAX_SEARCHED_NODES = 8,
  /* A walk with this many keys outlives a collection during which it is used. */
  MIN_KEPT_KEYS = 256
};

enum { UNSEALED, SEALED, SEALED_EMPTY };

/* Serial numbers that mark a metatable. Its tables look empty, and as keys they may be entities. */
#define META_CONCEALED 0xfffffffeu
#define META_ENTITY 0xffffffffu

#define order_root(L, name) gcref(G(L)->gcroot[GCROOT_ORDER_##name])
#define serial_of(o) (((GCobj *)(o))->gch.serial)

static LJ_AINLINE int is_concealed(GCtab *t)
{
  return gcref(t->metatable) && serial_of(gcref(t->metatable)) >= META_CONCEALED;
}

/* -- Comparing keys ------------------------------------------------------------------------------------------------ */

void lj_order_number(lua_State *L, GCobj *key)
{
  if (!serial_of(key)) {
    global_State *g = G(L);
    serial_of(key) = g->order_serial = g->order_serial % (META_CONCEALED - 1) + 1;
  }
}

enum { RANK_NUMBER, RANK_STRING, RANK_BOOLEAN, RANK_ENTITY, RANK_OBJECT, RANK_FOREIGN };

/* A key with its place in the order worked out. Only strings can tie on `rank` and `place`. */
typedef struct Ranked {
  uint64_t place;
  TValue key;
  uint32_t rank;
  uint32_t slot;
} Ranked;

static LJ_AINLINE uint64_t place_of_number(double number)
{
  TValue bits;
  bits.n = number + 0.0; /* Minus zero is zero. */
  return bits.u64 ^ ((uint64_t)((int64_t)bits.u64 >> 63) | (uint64_t)1 << 63);
}

static LJ_AINLINE uint64_t place_of_string(GCstr *text)
{
  uint64_t place = 0;
  MSize i;
  for (i = 0; i < 8 && i < text->len; i++)
    place |= (uint64_t)(uint8_t)strdata(text)[i] << (56 - 8 * i);
  return place;
}

/* A handle holds its slot at index 0, or once destroyed its negated age. */
static double age_of(lua_State *L, GCtab *handle)
{
  cTValue *held = lj_tab_getint(handle, 0), *age;
  double slot = held && tvisnumber(held) ? numberVnum(held) : 0;
  age = slot > 0 && slot < LJ_MAX_ASIZE ? lj_tab_getint(&order_root(L, AGES)->tab, (int32_t)slot) : NULL;
  return age && tvisnumber(age) ? numberVnum(age) : -slot;
}

static LJ_AINLINE Ranked rank_key(lua_State *L, cTValue *key, uint32_t slot)
{
  Ranked ranked = { key->u64, *key, RANK_FOREIGN, slot };
  if (tvisnumber(key)) {
    ranked.rank = RANK_NUMBER, ranked.place = place_of_number(numberVnum(key));
  } else if (tvisstr(key)) {
    ranked.rank = RANK_STRING, ranked.place = place_of_string(strV(key));
  } else if (tvisbool(key)) {
    ranked.rank = RANK_BOOLEAN, ranked.place = tvistrue(key);
  } else if (tvistab(key) && gcref(tabV(key)->metatable) && serial_of(gcref(tabV(key)->metatable)) == META_ENTITY) {
    ranked.rank = RANK_ENTITY, ranked.place = place_of_number(age_of(L, tabV(key)));
  } else if (order_isobject(key)) {
    lj_order_number(L, gcV(key));
    ranked.rank = RANK_OBJECT, ranked.place = serial_of(gcV(key));
  }
  return ranked;
}

static LJ_AINLINE int precedes(const Ranked *a, const Ranked *b)
{
  if (a->rank != b->rank) return a->rank < b->rank;
  if (a->place != b->place) return a->place < b->place;
  return a->rank == RANK_STRING && lj_str_cmp(strV(&a->key), strV(&b->key)) < 0;
}

static int compare_ranked(const void *a, const void *b)
{
  return precedes(a, b) ? -1 : precedes(b, a);
}

static void sort_ranked(Ranked *keys, uint32_t count)
{
  uint32_t i, j;
  if (count > 2 * MAX_SHARED_KEYS) {
    qsort(keys, count, sizeof(Ranked), compare_ranked);
    return;
  }
  for (i = 1; i < count; i++) {
    Ranked moved = keys[i];
    for (j = i; j > 0 && precedes(&moved, &keys[j - 1]); j--) keys[j] = keys[j - 1];
    keys[j] = moved;
  }
}

/* The first of the entries from `low` to `high` that comes after `key`, or `high`. */
static uint32_t first_after(lua_State *L, const Entry *entries, uint32_t low, uint32_t high, const Ranked *key)
{
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    Ranked there = rank_key(L, &entries[middle].key, 0);
    if (precedes(key, &there)) high = middle; else low = middle + 1;
  }
  return low;
}

/* -- Making walks -------------------------------------------------------------------------------------------------- */

static LJ_NOINLINE cTValue *find_moved(lua_State *L, GCtab *t, Entry *entry)
{
  cTValue *value = lj_tab_get(L, t, &entry->key);
  size_t index = ((uintptr_t)value - (uintptr_t)tvref(t->array)) / sizeof(TValue);
  if (!tvisnil(value))
    entry->slot = (uint32_t)(index < t->asize ? index : t->asize + (size_t)((Node *)value - noderef(t->node)));
  return value;
}

/* Where a table keeps its nodes. A loop copies this, since the compiler must assume that any store changes the table. */
typedef struct Nodes {
  Node *first;
  uint32_t first_slot, mask;
} Nodes;

#define nodes_of(t) ((Nodes){ noderef((t)->node), (t)->asize, (t)->hmask })

/* The value of an entry's key. Unless it is nil, the entry's slot is then right. */
static LJ_AINLINE cTValue *value_of(lua_State *L, GCtab *t, Nodes nodes, Entry *entry)
{
  uint32_t node = entry->slot - nodes.first_slot;
  if (LJ_LIKELY(node <= nodes.mask && nodes.first[node].key.u64 == entry->key.u64)) return &nodes.first[node].val;
  return find_moved(L, t, entry);
}

static int lj_cf_order_step(lua_State *L);

static GCfunc *new_walk(lua_State *L, uint32_t count, uint32_t kind)
{
  uint32_t size = (sizeof(Walk) + (kind == WALK_ENTRIES ? count : 0) * sizeof(Entry)) / sizeof(TValue);
  GCtab *storage = lj_tab_new(L, size <= LJ_MAX_COLOSIZE ? size : 0, 0);
  GCfunc *iterator = lj_func_newC(L, 2, tabref(mainthread(G(L))->env));
  iterator->c.f = lj_cf_order_step;
  iterator->c.ffid = FF_order_step;
  setmref(iterator->c.pc, &G(L)->bc_cfunc_int);
  settabV(L, &iterator->c.upvalue[0], storage);
  /* Not cleared. The collector cannot reach it before the caller has filled it. */
  if (size > LJ_MAX_COLOSIZE) {
    setmref(storage->array, lj_mem_newvec(L, size, TValue));
    storage->asize = size;
  }
  /* All 64 bits, even where a pointer has 32. Stale ones could make the collector take it for an object. */
  iterator->c.upvalue[1].u64 = storage->array.ptr64;
  *walk_of(iterator) = (Walk){ count, kind, 0, 0 };
  return iterator;
}

static LJ_AINLINE int fits(lua_State *L, GCtab *t, Walk *walk, uint32_t count)
{
  Nodes nodes = nodes_of(t);
  uint32_t i;
  if (walk->kind != WALK_ENTRIES || walk->count != count) return 0;
  for (i = 0; i < count; i++)
    if (tvisnil(value_of(L, t, nodes, &walk->entries[i]))) return 0;
  return 1;
}

/* A walk of the `count` keys of `t`. Those that `earlier` has too are not sorted again. */
static GCfunc *sort_keys(lua_State *L, GCtab *t, uint32_t count, Walk *earlier)
{
  uint32_t slots = t->asize + t->hmask + 1, kept = 0, added = 0, i;
  GCfunc *iterator = new_walk(L, count, WALK_ENTRIES);
  Entry *entries = walk_of(iterator)->entries;
  Entry *old = earlier ? earlier->entries : NULL, *old_end = earlier ? old + earlier->count : NULL;
  Nodes nodes = nodes_of(t);
  uint8_t *is_kept;
  Ranked *fresh;
  if ((uint64_t)count * sizeof(Ranked) + slots > LJ_MAX_BUF) lj_err_mem(L);
  fresh = (Ranked *)lj_buf_tmp(L, (MSize)(count * sizeof(Ranked) + slots));
  is_kept = memset(fresh + count, 0, slots);

  for (; old < old_end; old++)
    if (!tvisnil(value_of(L, t, nodes, old))) {
      is_kept[old->slot] = 1;
      entries[kept++] = *old;
    }
  for (i = 0; i < t->asize; i++)
    if (!is_kept[i] && !tvisnil(arrayslot(t, i))) {
      TValue key;
      setintV(&key, (int32_t)i);
      fresh[added++] = rank_key(L, &key, i);
    }
  for (i = nodes.mask; kept + added < count; i--)
    if (LJ_UNLIKELY(!(tvisnil(&nodes.first[i].val) | is_kept[nodes.first_slot + i])))
      fresh[added++] = rank_key(L, &nodes.first[i].key, nodes.first_slot + i);
  sort_ranked(fresh, added);

  /* Merges from the back, so that each kept entry moves once. */
  while (added-- > 0) {
    uint32_t place = first_after(L, entries, 0, kept, &fresh[added]);
    if (place < kept) memmove(&entries[place + added + 1], &entries[place], (kept - place) * sizeof(Entry));
    entries[place + added] = (Entry){ fresh[added].key, fresh[added].slot, 0 };
    kept = place;
  }
  return iterator;
}

static LJ_AINLINE cTValue *own_walk(lua_State *L, GCtab *t)
{
  Node *node;
  TValue key;
  settabV(L, &key, t);
  for (node = hashgcref(&order_root(L, OWN)->tab, key.gcr); node; node = nextnode(node))
    if (node->key.u64 == key.u64) return &node->val;
  return niltv(L);
}

/* The walk that is cached for `t` alone, brought up to date. */
static GCfunc *update_own_walk(lua_State *L, GCtab *t, uint32_t count)
{
  cTValue *cached = own_walk(L, t);
  GCfunc *iterator = tvisfunc(cached) ? funcV(cached) : NULL;
  if (!iterator || !fits(L, t, walk_of(iterator), count)) {
    GCtab *own = &order_root(L, OWN)->tab;
    TValue key;
    iterator = sort_keys(L, t, count, iterator ? walk_of(iterator) : NULL);
    settabV(L, &key, t);
    setfuncV(L, lj_tab_set(L, own, &key), iterator);
    lj_gc_anybarriert(L, own);
    t->seal = UNSEALED;
  }
  /* The barrier marks the walk. A weak table's must go, or it would keep the keys. */
  if (count >= MIN_KEPT_KEYS && G(L)->gc.state == GCSpropagate && !gcref(t->metatable))
    lj_gc_objbarrier(L, order_root(L, EMPTY), iterator);
  return iterator;
}

static LJ_AINLINE uint64_t scramble(uint64_t bits)
{
  return (bits ^ bits >> 29) * 0x9e3779b97f4a7c15ull;
}

static LJ_AINLINE uint32_t count_array(GCtab *t, uint32_t *list_length)
{
  uint32_t length = 0, count, i;
  while (length + 1 < t->asize && !tvisnil(arrayslot(t, length + 1))) length++;
  count = length + (t->asize > 0 && !tvisnil(arrayslot(t, 0)));
  for (i = length + 2; i < t->asize; i++) count += !tvisnil(arrayslot(t, i));
  *list_length = length;
  return count;
}

GCfunc *lj_order_walk(lua_State *L, GCtab *t)
{
  GCtab *shared = &order_root(L, SHARED)->tab;
  Node *nodes = noderef(t->node);
  uint32_t length, count = count_array(t, &length), i;
  uint64_t hash = count;
  TValue *cached;
  GCfunc *iterator;
  for (i = 0; i <= t->hmask; i++) {
    uint32_t is_live = !tvisnil(&nodes[i].val);
    count += is_live;
    hash += nodes[i].key.u64 & -(uint64_t)is_live;
  }
  if (count == 0 || is_concealed(t)) return &order_root(L, EMPTY)->fn;
  if (count == 1) return &order_root(L, SINGLE)->fn;
  if (count > MAX_SHARED_KEYS && count != length) return update_own_walk(L, t, count);

  cached = arrayslot(shared, scramble(hash) >> (64 - SHARED_WALK_BITS));
  if (tvisfunc(cached)) {
    Walk *walk = walk_of(funcV(cached));
    if (count == length ? walk->kind == WALK_LIST && walk->count == count : fits(L, t, walk, count)) return funcV(cached);
  }
  iterator = count == length ? new_walk(L, count, WALK_LIST) : sort_keys(L, t, count, NULL);
  setfuncV(L, cached, iterator);
  lj_gc_anybarriert(L, shared);
  return iterator;
}

/* -- Steps --------------------------------------------------------------------------------------------------------- */

LJ_STATIC_ASSERT(offsetof(global_State, tmptv2) == offsetof(global_State, tmptv) + sizeof(TValue));

static LJ_AINLINE cTValue *pair(lua_State *L, cTValue *value, TValue key)
{
  G(L)->tmptv = *value;
  G(L)->tmptv2 = key;
  return &G(L)->tmptv;
}

static LJ_AINLINE cTValue *numbered_pair(lua_State *L, cTValue *value, uint32_t index)
{
  TValue key;
  setintV(&key, (int32_t)index);
  return pair(L, value, key);
}

#define end_of_walk(L) niltv(L) /* The nil node's value, which its nil key follows. */

/* The least whole number, from 0 to `limit`, that comes after a key. */
static LJ_AINLINE uint32_t index_after(cTValue *previous, uint32_t limit)
{
  if (!tvisnumber(previous)) return tvisnil(previous) ? 0 : limit;
  return numberVnum(previous) < 0 ? 0 : numberVnum(previous) < limit ? (uint32_t)numberVnum(previous) + 1 : limit;
}

static LJ_NOINLINE uint32_t search_after(lua_State *L, Walk *walk, cTValue *previous)
{
  Ranked key;
  uint32_t i;
  /* A compiled loop repeats a step when the result has a new type. */
  if (walk->entries[walk->asked].key.u64 == previous->u64) return walk->asked + 1;
  if (walk->count <= MAX_SHARED_KEYS)
    for (i = 0; i < walk->count; i++)
      if (walk->entries[i].key.u64 == previous->u64) return i + 1;
  key = rank_key(L, previous, 0);
  return first_after(L, walk->entries, 0, walk->count, &key);
}

static LJ_AINLINE uint32_t entry_after(lua_State *L, Walk *walk, cTValue *previous)
{
  if (tvisnil(previous)) return 0;
  if (LJ_UNLIKELY(walk->entries[walk->cursor].key.u64 != previous->u64)) return search_after(L, walk, previous);
  walk->asked = walk->cursor;
  return walk->cursor + 1;
}

static LJ_NOINLINE cTValue *step_list(lua_State *L, Walk *walk, GCtab *t, cTValue *previous)
{
  uint32_t i = index_after(previous, walk->count + 1);
  for (i += i == 0; i <= walk->count; i++) {
    cTValue *value = lj_tab_getint(t, (int32_t)i);
    if (value && !tvisnil(value)) return numbered_pair(L, value, i);
  }
  return end_of_walk(L);
}

static LJ_NOINLINE cTValue *step_entries(lua_State *L, Walk *walk, GCtab *t, cTValue *previous)
{
  uint32_t i;
  for (i = entry_after(L, walk, previous); i < walk->count; i++) {
    cTValue *value = value_of(L, t, nodes_of(t), &walk->entries[i]);
    if (!tvisnil(value)) {
      walk->cursor = i;
      return pair(L, value, walk->entries[i].key);
    }
  }
  return end_of_walk(L);
}

static cTValue *least_node_after(lua_State *L, GCtab *t, cTValue *previous)
{
  cTValue *found = end_of_walk(L);
  Ranked floor = rank_key(L, previous, 0), least = floor;
  uint32_t i;
  for (i = 0; i <= t->hmask; i++) {
    Node *node = &noderef(t->node)[i];
    if (!tvisnil(&node->val)) {
      Ranked key = rank_key(L, &node->key, 0);
      if ((tvisnil(previous) || precedes(&floor, &key)) && (tvisnil(found) || precedes(&key, &least)))
        least = key, found = &node->val;
    }
  }
  return found;
}

/* `found`, or else a pair in the array part that lies between `previous` and it. */
static cTValue *with_array(lua_State *L, GCtab *t, cTValue *previous, cTValue *found)
{
  uint32_t i;
  for (i = index_after(previous, t->asize); i < t->asize; i++) {
    if (tvisnumber(found + 1) && numberVnum(found + 1) <= i) break;
    if (!tvisnil(arrayslot(t, i))) return numbered_pair(L, arrayslot(t, i), i);
  }
  return found;
}

/* The table may have gained keys since the walk was asked for. Then this gives the first. */
static LJ_NOINLINE cTValue *step_single(lua_State *L, GCtab *t)
{
  cTValue *found = end_of_walk(L);
  uint32_t count = 0, i;
  for (i = 0; i <= t->hmask; i++)
    if (!tvisnil(&noderef(t->node)[i].val)) found = &noderef(t->node)[i].val, count++;
  return with_array(L, t, niltv(L), count > 1 ? least_node_after(L, t, niltv(L)) : found);
}

/* The usual cases come first, and call nothing. */
cTValue *lj_order_step(lua_State *L, GCfunc *iterator, GCtab *t, cTValue *previous)
{
  Walk *walk = walk_of(iterator);
  uint32_t cursor = walk->cursor, i;
  Node *node;
  if (walk->kind == WALK_SINGLE) return tvisnil(previous) ? step_single(L, t) : end_of_walk(L);
  if (walk->kind == WALK_LIST) {
    i = index_after(previous, walk->count + 1);
    if (i - 1 < walk->count && i < t->asize && !tvisnil(arrayslot(t, i))) return numbered_pair(L, arrayslot(t, i), i);
    return step_list(L, walk, t, previous);
  }
  if (walk->entries[cursor].key.u64 == previous->u64) i = cursor + 1;
  else if (tvisnil(previous)) i = 0;
  else return step_entries(L, walk, t, previous);
  if (i == walk->count) return end_of_walk(L);
  if (walk->entries[i].slot - t->asize > t->hmask) return step_entries(L, walk, t, previous);
  node = &noderef(t->node)[walk->entries[i].slot - t->asize];
  if (node->key.u64 != walk->entries[i].key.u64 || tvisnil(&node->val)) return step_entries(L, walk, t, previous);
  walk->asked = cursor;
  walk->cursor = i;
  return &node->val;
}

/* -- next ---------------------------------------------------------------------------------------------------------- */

static void seal(lua_State *L, GCtab *t)
{
  uint32_t length, count = count_array(t, &length), i;
  for (i = 0; i <= t->hmask; i++) {
    Node *node = &noderef(t->node)[i];
    if (!tvisnil(&node->val)) count++;
    else if (!tvisnil(&node->key)) setgcVraw(&node->key, NULL, LJ_TUPVAL); /* Equal to no key, and still chained. */
  }
  if (count > 0) update_own_walk(L, t, count);
  t->seal = count > 0 ? SEALED : SEALED_EMPTY;
}

/* Returns NULL if the table must be sealed first. Compiled code cannot do that, as it may hold a dead key's node. */
cTValue *lj_order_next(lua_State *L, GCtab *t, cTValue *previous_key)
{
  TValue previous = *previous_key;
  cTValue *found = end_of_walk(L);
  if (is_concealed(t)) return found;
  if (t->hmask < MAX_SEARCHED_NODES) {
    if (t->hmask > 0) found = least_node_after(L, t, &previous);
  } else if (t->seal != SEALED_EMPTY) {
    cTValue *cached = own_walk(L, t);
    Walk *walk;
    if (t->seal == UNSEALED || !tvisfunc(cached)) return NULL;
    walk = walk_of(funcV(cached));
    found = lj_order_step(L, funcV(cached), t, &previous);
    /* Draining leaves dead keys at the front. Sealing again costs less than skipping them much longer. */
    if (tvisnil(&previous) && (tvisnil(found + 1) || (uint64_t)walk->cursor * walk->cursor > 16 * (uint64_t)walk->count))
      t->seal = UNSEALED;
  }
  return with_array(L, t, &previous, found);
}

/* Stands in for the first pair where only its truth matters. Returns NULL if the table has the key `false`. */
cTValue *lj_order_any(lua_State *L, GCtab *t)
{
  TValue key, found[2];
  setboolV(&key, 0);
  if (!tvisnil(lj_tab_get(L, t, &key))) return NULL;
  setnilV(&key);
  return !is_concealed(t) && lj_tab_next(t, &key, found) > 0 ? numbered_pair(L, &key, 0) : end_of_walk(L);
}

OrderUse lj_order_use(lua_State *L, cTValue *previous)
{
  const BCIns *pc;
  BCReg result;
  if (!tvisnil(previous) || !frame_islua(L->base - 1)) return ORDER_STEP;
  pc = frame_pc(L->base - 1);
  result = bc_a(pc[-1]);
  /* After a tail call the loop's iterator is some other function. */
  if (bc_op(pc[-1]) == BC_ITERC)
    return L->base[ORDER_ITERATOR_SLOT].u64 == L->base[-2].u64 ? ORDER_LOOP : ORDER_STEP;
  if (bc_op(pc[-1]) != BC_CALL || bc_b(pc[-1]) != 2) return ORDER_STEP;
  switch (bc_op(pc[0])) {
  case BC_NOT:
    return bc_a(pc[0]) == result && bc_d(pc[0]) == result ? ORDER_TEST : ORDER_STEP;
  case BC_IST: case BC_ISF:
    if (bc_d(pc[0]) != result) return ORDER_STEP;
    break;
  case BC_ISEQP: case BC_ISNEP:
    if (bc_a(pc[0]) != result || bc_d(pc[0]) != 0) return ORDER_STEP;
    break;
  default:
    return ORDER_STEP;
  }
  /* A jump names the first register that is no longer needed. */
  return bc_op(pc[1]) == BC_JMP && bc_a(pc[1]) <= result ? ORDER_TEST : ORDER_STEP;
}

/* -- The module ---------------------------------------------------------------------------------------------------- */

#define LJLIB_MODULE_order

static LJ_AINLINE cTValue *second_argument(lua_State *L)
{
  return L->base + 1 < L->top ? L->base + 1 : niltv(L);
}

static LJ_AINLINE int return_pair(lua_State *L, cTValue *found)
{
  L->top = L->base + 2;
  L->base[0] = found[1];
  L->base[1] = found[0];
  if (!tvisnil(L->base)) return 2;
  L->top--;
  return 1;
}

LJLIB_NOREG LJLIB_CF(order_step) LJLIB_REC(.)
{
  return return_pair(L, lj_order_step(L, curr_func(L), lj_lib_checktab(L, 1), second_argument(L)));
}

LJLIB_CF(order_walk) LJLIB_REC(.)
{
  GCtab *t = lj_lib_checktab(L, 1);
  lj_gc_check(L);
  setfuncV(L, L->top++, lj_order_walk(L, t));
  return 1;
}

/* A `for` loop over `next` trades it for a walk, and so behaves as one over `pairs` does. */
LJLIB_CF(order_next) LJLIB_REC(.)
{
  GCtab *t = lj_lib_checktab(L, 1);
  cTValue *found = NULL;
  OrderUse use;
  lj_gc_check(L);
  use = lj_order_use(L, second_argument(L));
  if (use == ORDER_LOOP) {
    GCfunc *iterator = lj_order_walk(L, t);
    setfuncV(L, L->base + ORDER_ITERATOR_SLOT, iterator);
    found = lj_order_step(L, iterator, t, niltv(L));
  } else if (use == ORDER_TEST) {
    found = lj_order_any(L, t);
  }
  if (!found && !(found = lj_order_next(L, t, second_argument(L)))) {
    seal(L, t);
    found = lj_order_next(L, t, second_argument(L));
  }
  return return_pair(L, found);
}

static GCobj *check_object(lua_State *L, int index)
{
  TValue *value = lj_lib_checkany(L, index);
  if (!order_isobject(value)) lj_err_argt(L, index, LUA_TTABLE);
  return gcV(value);
}

/* Makes the tables with this metatable look empty. With `ages`, which is by slot, they are entities. */
LJLIB_CF(order_conceal)
{
  GCtab *ages = lj_lib_checktabornil(L, 2);
  serial_of(lj_lib_checktab(L, 1)) = ages ? META_ENTITY : META_CONCEALED;
  if (ages) setgcref(G(L)->gcroot[GCROOT_ORDER_AGES], obj2gco(ages));
  return 0;
}

/* Counts an object as used as a key. */
LJLIB_CF(order_number)
{
  lj_order_number(L, check_object(L, 1));
  return 0;
}

/* An object's serial number, which is 0 until it is used as a key. With no object, the latest that was given out. */
LJLIB_CF(order_serial)
{
  lua_pushnumber(L, L->base < L->top ? serial_of(check_object(L, 1)) : G(L)->order_serial);
  return 1;
}

/* Call `forget` before the next walk. */
LJLIB_CF(order_set_serial)
{
  serial_of(check_object(L, 1)) = (uint32_t)lj_lib_checknum(L, 2);
  return 0;
}

/* Moves the serial numbers above `from` down to just above `to`, and those in between up. Call `forget` afterwards. */
LJLIB_CF(order_move_newest)
{
  uint32_t from = (uint32_t)lj_lib_checknum(L, 1), to = (uint32_t)lj_lib_checknum(L, 2), last = G(L)->order_serial;
  GCobj *o;
  for (o = gcref(G(L)->gc.root); o; o = gcnext(o)) {
    int has_serial = o->gch.gct == ~LJ_TTAB || o->gch.gct == ~LJ_TFUNC || o->gch.gct == ~LJ_TTHREAD;
    if (has_serial && serial_of(o) > to && serial_of(o) <= last)
      serial_of(o) += serial_of(o) > from ? to - from : last - from;
  }
  return 0;
}

/* Empties the caches, after ages or serial numbers have changed. */
LJLIB_CF(order_forget)
{
  lj_tab_clear(&order_root(L, SHARED)->tab);
  lj_tab_clear(&order_root(L, OWN)->tab);
  return 0;
}

#include "lj_libdef.h"

static void add_cache(lua_State *L, GCRootID root, int list_size)
{
  lua_createtable(L, list_size, 0);
  lua_createtable(L, 0, 1);
  lua_pushliteral(L, "kv");
  lua_setfield(L, -2, "__mode");
  lua_setmetatable(L, -2);
  setgcref(G(L)->gcroot[root], gcV(L->top - 1));
  L->top--;
}

int luaopen_table_order(lua_State *L)
{
  add_cache(L, GCROOT_ORDER_SHARED, 1 << SHARED_WALK_BITS);
  add_cache(L, GCROOT_ORDER_OWN, 0);
  setgcref(G(L)->gcroot[GCROOT_ORDER_EMPTY], obj2gco(new_walk(L, 0, WALK_LIST)));
  setgcref(G(L)->gcroot[GCROOT_ORDER_SINGLE], obj2gco(new_walk(L, 1, WALK_SINGLE)));
  LJ_LIB_REG(L, NULL, order);
  return 1;
}
