/* Loops over the entries of any table, which the JIT compiles badly, since no two have the same types. Part of
   lib_heap.c. A map takes objects to others, and leaves alone what it lacks. */

/* A light userdata is the id of an upvalue. */
#define is_reference(v) (order_isobject(v) || tvislightud(v))

static LJ_AINLINE cTValue *mapped(lua_State *L, GCtab *map, cTValue *value)
{
  cTValue *other = map && is_reference(value) ? lj_tab_get(L, map, value) : niltv(L);
  return tvistruecond(other) ? other : value;
}

static LJ_AINLINE int is_same(cTValue *a, cTValue *b)
{
  return a->u64 == b->u64 || (tvisnum(a) && tvisnum(b) && tvisnan(a) && tvisnan(b));
}

static MSize count_entries(GCtab *t)
{
  MSize count = 0, i;
  for (i = 0; i < t->asize; i++) count += !tvisnil(arrayslot(t, i));
  for (i = 0; i <= t->hmask; i++) count += !tvisnil(&noderef(t->node)[i].val);
  return count;
}

static int maps_to(lua_State *L, GCtab *t, GCtab *other, GCtab *map)
{
  Node *node;
  int32_t i;
  for (i = 0; i < (int32_t)other->asize; i++) {
    cTValue *value = lj_tab_getint(t, i);
    if (!tvisnil(arrayslot(other, i)) && !(value && is_same(value, mapped(L, map, arrayslot(other, i))))) return 0;
  }
  for (node = noderef(other->node); node <= noderef(other->node) + other->hmask; node++)
    if (!tvisnil(&node->val) && !is_same(lj_tab_get(L, t, mapped(L, map, &node->key)), mapped(L, map, &node->val)))
      return 0;
  return count_entries(t) == count_entries(other);
}

/* maps_to(old, new, map) */
static int heap_maps_to(lua_State *L)
{
  GCtab *old = lj_lib_checktab(L, 1), *new = lj_lib_checktab(L, 2), *map = lj_lib_checktab(L, 3);
  setboolV(L->top++, maps_to(L, old, new, map));
  return 1;
}

/* mapped_copy(subject, map) */
static int heap_mapped_copy(lua_State *L)
{
  GCtab *t = lj_lib_checktab(L, 1), *map = lj_lib_checktab(L, 2), *copy;
  Node *node;
  MSize i;
  lj_gc_check(L);
  copy = lj_tab_new(L, t->asize, t->hmask ? lj_fls(t->hmask) + 1 : 0);
  for (i = 0; i < t->asize; i++) *arrayslot(copy, i) = *mapped(L, map, arrayslot(t, i));
  for (node = noderef(t->node); node <= noderef(t->node) + t->hmask; node++)
    if (!tvisnil(&node->val)) *lj_tab_set(L, copy, mapped(L, map, &node->key)) = *mapped(L, map, &node->val);
  setgcrefr(copy->metatable, t->metatable);
  copy->nomm = 0;
  settabV(L, L->top++, copy);
  return 1;
}

/* find_in(subject, among, outside, into) */
static int heap_find_in(lua_State *L)
{
  GCtab *t = lj_lib_checktab(L, 1), *among = lj_lib_checktab(L, 2), *outside = lj_lib_checktab(L, 3);
  GCtab *into = lj_lib_checktab(L, 4);
  int32_t count = 0;
  MSize i;
  for (i = 0; i < t->asize + 2 * (t->hmask + 1); i++) {
    Node *node = i < t->asize ? NULL : noderef(t->node) + (i - t->asize) / 2;
    cTValue *value = !node ? arrayslot(t, i) : tvisnil(&node->val) || (i - t->asize) % 2 ? &node->val : &node->key;
    if (is_reference(value) && tvisnil(lj_tab_get(L, outside, value)) && !tvisnil(lj_tab_get(L, among, value))) {
      count++;
      *lj_tab_setint(L, into, count) = *value;
    }
  }
  lj_gc_anybarriert(L, into);
  setintV(L->top++, count);
  return 1;
}
