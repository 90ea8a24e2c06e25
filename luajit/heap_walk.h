/*
Finding objects. Part of lib_heap.c.

A walk tells scripts' objects from the engine's. It takes all of the engine's, and as many of the scripts' as a budget
allows, beginning with those that the fewest large tables lead to. So it takes a game's state before its bulk data. It
takes or leaves whole batches, which makes the result independent of the order of nodes, and so of addresses.
*/

/* A bit of `marked` that the collector leaves alone. It is set only while one of these functions runs. */
#define VISITED 0x80
#define is_visited(o) ((o)->gch.marked & VISITED)
#define is_object(v) (tvistab(v) || (tvisfunc(v) && isluafunc(funcV(v))) || tvisthread(v))
#define is_table(o) ((o)->gch.gct == ~LJ_TTAB)
#define is_function(o) ((o)->gch.gct == ~LJ_TFUNC)

enum { SMALL_TABLE = 32, SMALL_ROOT = 1024, WIDTHS = 48, OBJECT_COST = 8, LOOK_AHEAD = 8 };

typedef struct List {
  GCobj **items;
  MSize count, capacity;
} List;

static LJ_AINLINE void append(lua_State *L, List *list, GCobj *o)
{
  if (LJ_UNLIKELY(list->count == list->capacity))
    lj_mem_growvec(L, list->items, list->capacity, LJ_MAX_ASIZE, GCobj *);
  list->items[list->count++] = o;
}

/* Also clears the marks of its objects. */
static void release(lua_State *L, List *list)
{
  MSize i;
  for (i = 0; i < list->count; i++) {
    if (i + 2 * LOOK_AHEAD < list->count) __builtin_prefetch(list->items[i + 2 * LOOK_AHEAD]);
    list->items[i]->gch.marked &= ~VISITED;
  }
  lj_mem_freevec(G(L), list->items, list->capacity, GCobj *);
}

static LJ_AINLINE void set_object(TValue *value, GCobj *o)
{
  setgcVraw(value, o, ~(uint32_t)o->gch.gct);
}

/* Pushes a Lua list of the objects of `first`, followed by those of `second`. */
static void push_objects(lua_State *L, const List *first, const List *second)
{
  GCtab *t = lj_tab_new(L, first->count + (second ? second->count : 0) + 1, 0);
  TValue *slot = tvref(t->array) + 1;
  MSize i;
  for (i = 0; i < first->count; i++) set_object(slot++, first->items[i]);
  for (i = 0; second && i < second->count; i++) set_object(slot++, second->items[i]);
  settabV(L, L->top++, t);
}

static LJ_AINLINE int contains(lua_State *L, GCtab *set, GCobj *o)
{
  TValue key;
  set_object(&key, o);
  return !tvisnil(lj_tab_get(L, set, &key));
}

/* Marks the keys of a set, and lists them for `release`. */
static void mark_keys(lua_State *L, GCtab *set, List *marked)
{
  Node *node;
  for (node = noderef(set->node); node <= noderef(set->node) + set->hmask; node++)
    if (!tvisnil(&node->val) && (is_object(&node->key) || tvisstr(&node->key)) && !is_visited(gcV(&node->key))) {
      append(L, marked, gcV(&node->key));
      gcV(&node->key)->gch.marked |= VISITED;
    }
}

/* LJ_GC_WEAKKEY, LJ_GC_WEAKVAL, both or neither. */
static LJ_AINLINE int weakness(lua_State *L, GCtab *t)
{
  cTValue *mode = lj_meta_fast(L, tabref(t->metatable), MM_mode);
  if (!mode || !tvisstr(mode)) return 0;
  return (strchr(strVdata(mode), 'k') ? LJ_GC_WEAKKEY : 0) | (strchr(strVdata(mode), 'v') ? LJ_GC_WEAKVAL : 0);
}

static LJ_AINLINE MSize slots_of(GCobj *o)
{
  return is_table(o) ? o->tab.asize + o->tab.hmask : is_function(o) ? o->fn.l.nupvalues : 0;
}

static LJ_AINLINE void prefetch_contents(GCobj *o)
{
  if (is_table(o)) {
    __builtin_prefetch(noderef(o->tab.node));
    __builtin_prefetch(noderef(o->tab.node) + o->tab.hmask);
    __builtin_prefetch(tvref(o->tab.array));
  }
}

/* The slots of a coroutine that is not running. */
static LJ_AINLINE TValue *first_slot(lua_State *thread)
{
  return thread->cframe ? thread->top : tvref(thread->stack) + 1 + LJ_FR2;
}

typedef struct Walker {
  lua_State *L;
  GCtab *wrappers, *engine_metatables;
  List scripts, engine, skipped;
  /* Scripts' objects that are yet to be taken, by the logarithm of the product of the large tables on the way. */
  List waiting[WIDTHS];
  MSize engine_scanned;
  double budget;
  int is_complete;
} Walker;

enum { FROM_ENGINE = -1 };

static LJ_AINLINE int belongs_to_engine(Walker *w, GCobj *o, int width)
{
  if (is_function(o)) return !order_isscript(w->L, &o->fn) && !contains(w->L, w->wrappers, o);
  if (!is_table(o)) return 0;
  if (width == FROM_ENGINE) return 1;
  return gcref(o->tab.metatable) && contains(w->L, w->engine_metatables, gcref(o->tab.metatable));
}

static LJ_AINLINE int widened(int width, GCobj *o)
{
  width += slots_of(o) > SMALL_TABLE ? lj_fls(slots_of(o)) : 0;
  return width < WIDTHS ? width : WIDTHS - 1;
}

static LJ_AINLINE void visit(Walker *w, GCobj *o, int width)
{
  if (!is_visited(o)) {
    append(w->L, belongs_to_engine(w, o, width) ? &w->engine : &w->waiting[widened(width < 0 ? 0 : width, o)], o);
    o->gch.marked |= VISITED;
  }
}

#define visit_value(w, v, width) do { if (is_object(v)) visit(w, gcV(v), width); } while (0)

static void scan(Walker *w, GCobj *o, int width)
{
  MSize i;
  if (is_table(o)) {
    GCtab *t = &o->tab;
    int weak = gcref(t->metatable) ? weakness(w->L, t) : 0;
    Node *node;
    if (gcref(t->metatable)) visit(w, gcref(t->metatable), width);
    for (i = 0; i < t->asize && !(weak & LJ_GC_WEAKVAL); i++) visit_value(w, arrayslot(t, i), width);
    for (node = noderef(t->node); node <= noderef(t->node) + t->hmask; node++)
      if (!tvisnil(&node->val)) {
        if (!(weak & LJ_GC_WEAKKEY)) visit_value(w, &node->key, width);
        if (!(weak & LJ_GC_WEAKVAL)) visit_value(w, &node->val, width);
      }
  } else if (is_function(o)) {
    visit(w, gcref(o->fn.l.env), width);
    for (i = 0; i < o->fn.l.nupvalues; i++) visit_value(w, uvval(&gcref(o->fn.l.uvptr[i])->uv), width);
  } else {
    TValue *slot;
    for (slot = first_slot(&o->th); slot < o->th.top; slot++) visit_value(w, slot, width);
  }
}

static void take_scripts(Walker *w)
{
  int width = 0;
  while (width < WIDTHS) {
    List *batch = &w->waiting[width];
    MSize count = batch->count, first = w->scripts.count, i;
    double cost = (double)count * OBJECT_COST;
    int fits;
    for (i = 0; i < count && cost <= w->budget && w->budget < HUGE_VAL; i++) cost += slots_of(batch->items[i]);
    fits = cost <= w->budget;
    for (i = 0; i < count; i++) append(w->L, fits ? &w->scripts : &w->skipped, batch->items[i]);
    batch->count = 0;
    w->budget -= fits ? cost : 0;
    w->is_complete &= fits;
    for (i = first; i < w->scripts.count; i++) {
      if (i + 2 * LOOK_AHEAD < w->scripts.count) {
        __builtin_prefetch(w->scripts.items[i + 2 * LOOK_AHEAD]);
        prefetch_contents(w->scripts.items[i + LOOK_AHEAD]);
      }
      scan(w, w->scripts.items[i], width);
    }
    width += !batch->count;
  }
}

/* The items of a list that is an argument. */
typedef struct Objects {
  TValue *items;
  MSize count;
} Objects;

static Objects check_objects(lua_State *L, int argument)
{
  GCtab *t = lj_lib_checktab(L, argument);
  Objects objects;
  objects.count = lj_tab_len(t);
  if (objects.count && objects.count >= t->asize) lj_tab_reasize(L, t, objects.count);
  objects.items = tvref(t->array) + 1;
  return objects;
}

static LJ_AINLINE GCobj *object_at(Objects objects, MSize index)
{
  if (index + 2 * LOOK_AHEAD < objects.count) {
    __builtin_prefetch(gcval(objects.items + index + 2 * LOOK_AHEAD));
    prefetch_contents(gcval(objects.items + index + LOOK_AHEAD));
  }
  return gcval(objects.items + index);
}

/* reach(script_roots, engine_roots, excluded, wrappers, engine_metatables, budget, is_visible_only) */
static int heap_reach(lua_State *L)
{
  Objects script_roots = check_objects(L, 1), engine_roots = check_objects(L, 2);
  Walker w = { L, lj_lib_checktab(L, 4), lj_lib_checktab(L, 5) };
  int is_visible_only = lua_toboolean(L, 7);
  MSize i, roots, visible;
  w.budget = lj_lib_checknum(L, 6), w.is_complete = 1;
  mark_keys(L, lj_lib_checktab(L, 3), &w.skipped);
  for (i = 0; i < engine_roots.count; i++) visit_value(&w, engine_roots.items + i, FROM_ENGINE);
  for (i = 0; i < script_roots.count; i++)
    if (is_object(script_roots.items + i) && !is_visited(gcV(script_roots.items + i))) {
      GCobj *root = gcV(script_roots.items + i);
      append(L, belongs_to_engine(&w, root, 0) ? &w.engine : &w.scripts, root);
      root->gch.marked |= VISITED;
    }
  for (i = 0, roots = w.scripts.count; i < roots; i++) {
    GCobj *root = w.scripts.items[i];
    scan(&w, root, slots_of(root) > SMALL_ROOT ? widened(0, root) : 0);
  }
  take_scripts(&w);
  visible = w.scripts.count;
  while (w.engine_scanned < w.engine.count && !is_visible_only) {
    while (w.engine_scanned < w.engine.count) scan(&w, w.engine.items[w.engine_scanned++], FROM_ENGINE);
    take_scripts(&w);
  }
  push_objects(L, &w.scripts, is_visible_only ? NULL : &w.engine);
  setnumV(L->top++, visible);
  setnumV(L->top++, w.scripts.count);
  setboolV(L->top++, w.is_complete);
  release(L, &w.scripts), release(L, &w.engine), release(L, &w.skipped);
  for (i = 0; i < WIDTHS; i++) release(L, &w.waiting[i]);
  return 4;
}

typedef struct DataWalker {
  lua_State *L;
  GCtab *made, *outside, *engine_metatables, *link_numbers;
  List tables, links;
  uint64_t digest;
} DataWalker;

static LJ_AINLINE void mix(uint64_t *digest, uint64_t bits)
{
  *digest = (*digest ^ bits) * 0x9e3779b97f4a7c15u;
  *digest ^= *digest >> 29;
}

static void add_link(DataWalker *w, GCobj *o)
{
  TValue key, *number;
  set_object(&key, o);
  number = lj_tab_set(w->L, w->link_numbers, &key);
  if (tvisnil(number)) {
    setnumV(number, w->links.count);
    append(w->L, &w->links, o);
  }
  mix(&w->digest, number->u64), mix(&w->digest, LJ_TFUNC);
}

static LJ_AINLINE int is_plain_data(DataWalker *w, GCobj *o)
{
  GCtab *meta = is_table(o) ? tabref(o->tab.metatable) : NULL;
  if (!is_table(o) || is_visited(o) || !contains(w->L, w->made, o) || contains(w->L, w->outside, o)) return 0;
  if (!meta) return 1;
  return !weakness(w->L, &o->tab) && !contains(w->L, w->engine_metatables, obj2gco(meta)) &&
         !lj_tab_getstr(meta, mmname_str(G(w->L), MM_metatable));
}

static LJ_AINLINE void add_data(DataWalker *w, cTValue *value)
{
  if (!is_object(value)) {
    mix(&w->digest, value->u64);
  } else if (is_plain_data(w, gcV(value))) {
    append(w->L, &w->tables, gcV(value));
    gcV(value)->gch.marked |= VISITED;
    mix(&w->digest, LJ_TTAB);
  } else {
    add_link(w, gcV(value));
  }
}

/* data_under(root, made, outside, excluded, engine_metatables) */
static int heap_data_under(lua_State *L)
{
  DataWalker w = { L, lj_lib_checktab(L, 2), lj_lib_checktab(L, 3), lj_lib_checktab(L, 5), lj_tab_new(L, 0, 0) };
  GCobj *root = obj2gco(lj_lib_checktab(L, 1));
  List excluded = { 0 };
  double slots = 0;
  MSize at, i;
  mark_keys(L, lj_lib_checktab(L, 4), &excluded);
  append(L, &w.tables, root);
  root->gch.marked |= VISITED;
  for (at = 0; at < w.tables.count; at++) {
    GCtab *t = &w.tables.items[at]->tab;
    Node *node;
    if (gcref(t->metatable)) add_link(&w, gcref(t->metatable));
    for (i = 0; i < t->asize; i++)
      if (!tvisnil(arrayslot(t, i))) mix(&w.digest, i), add_data(&w, arrayslot(t, i));
    for (node = noderef(t->node); node <= noderef(t->node) + t->hmask; node++)
      if (!tvisnil(&node->val)) add_data(&w, &node->key), add_data(&w, &node->val);
    mix(&w.digest, LJ_TNIL);
    slots += OBJECT_COST + slots_of(obj2gco(t));
  }
  push_objects(L, &w.tables, NULL);
  push_objects(L, &w.links, NULL);
  setstrV(L, L->top++, lj_str_new(L, (const char *)&w.digest, sizeof w.digest));
  setnumV(L->top++, slots);
  release(L, &w.tables), release(L, &w.links), release(L, &excluded);
  return 4;
}

static void add_upvalue_id(lua_State *L, GCtab *set, GCobj *upvalue)
{
  lua_pushlightuserdata(L, upvalue);
  setboolV(lj_tab_set(L, set, --L->top), 1);
}

/* made_since(marker). The collector's list has the newest object first, and gains an upvalue when that is closed. */
static int heap_made_since(lua_State *L)
{
  GCobj *marker = obj2gco(lj_lib_checktab(L, 1)), *newest = gcref(G(L)->gc.root), *o, *open;
  MSize count = 1;
  GCtab *set;
  TValue key;
  for (o = newest; o && o != marker; o = gcnext(o)) count++;
  set = lj_tab_new(L, 0, hsize2hbits(count));
  for (o = newest; o && o != marker; o = gcnext(o)) {
    set_object(&key, o);
    if (isdead(G(L), o)) continue;
    if (o->gch.gct == ~LJ_TUPVAL) add_upvalue_id(L, set, o);
    if (order_isobject(&key)) setboolV(lj_tab_set(L, set, &key), 1);
    for (open = tvisthread(&key) ? gcref(o->th.openupval) : NULL; open; open = gcnext(open))
      add_upvalue_id(L, set, open);
  }
  settabV(L, L->top++, set);
  return 1;
}
