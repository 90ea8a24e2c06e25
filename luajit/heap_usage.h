/* Who is using the memory, and who was running when it ran out. Part of lib_heap.c. */

/* The object's owner by number, or 0. A function has the owner of its globals, and a coroutine that of its first
   function with one. */
static int32_t owner_of(lua_State *L, GCtab *owners, GCobj *o)
{
  TValue key, *slot;
  cTValue *owner;
  int32_t found = 0;
  if (!is_table(o) && !is_function(o)) {
    for (slot = first_slot(&o->th); slot < o->th.top && !found; slot++)
      if (tvisfunc(slot) && is_object(slot)) found = owner_of(L, owners, gcV(slot));
    return found;
  }
  set_object(&key, is_table(o) ? o : gcref(o->fn.l.env));
  owner = lj_tab_get(L, owners, &key);
  return tvisnumber(owner) ? (int32_t)numberVnum(owner) : 0;
}

static LJ_AINLINE void take_value(lua_State *L, List *taken, cTValue *value)
{
  if ((is_object(value) || tvisstr(value)) && !is_visited(gcV(value))) {
    append(L, taken, gcV(value));
    gcV(value)->gch.marked |= VISITED;
  }
}

static void take_object(lua_State *L, List *taken, GCobj *o)
{
  TValue value;
  set_object(&value, o);
  take_value(L, taken, &value);
}

/* Takes what an object refers to, and returns its own size. */
static double take_contents(lua_State *L, List *taken, GCobj *o)
{
  TValue *slot;
  Node *node;
  MSize i;
  if (o->gch.gct == ~LJ_TSTR) return sizeof(GCstr) + o->str.len;
  if (is_function(o)) {
    for (i = 0; i < o->fn.l.nupvalues; i++) take_value(L, taken, uvval(&gcref(o->fn.l.uvptr[i])->uv));
    return sizeLfunc(i) + i * sizeof(GCupval);
  }
  if (!is_table(o)) {
    for (slot = first_slot(&o->th); slot < o->th.top; slot++) take_value(L, taken, slot);
    return sizeof(lua_State) + o->th.stacksize * sizeof(TValue);
  }
  if (gcref(o->tab.metatable)) take_object(L, taken, gcref(o->tab.metatable));
  if (weakness(L, &o->tab)) return 0;
  for (i = 0; i < o->tab.asize; i++) take_value(L, taken, arrayslot(&o->tab, i));
  for (node = noderef(o->tab.node); node <= noderef(o->tab.node) + o->tab.hmask; node++)
    if (!tvisnil(&node->val)) take_value(L, taken, &node->key), take_value(L, taken, &node->val);
  return sizeof(GCtab) + o->tab.asize * sizeof(TValue) + (o->tab.hmask ? o->tab.hmask + 1 : 0) * sizeof(Node);
}

/* The size of the objects from `first` on, and of all that they lead to. */
static double weigh_from(lua_State *L, List *taken, MSize first)
{
  double bytes = 0;
  for (; first < taken->count; first++) bytes += take_contents(L, taken, taken->items[first]);
  return bytes;
}

/* weigh(common_root, owners, owner_count, excluded) */
static int heap_weigh(lua_State *L)
{
  GCtab *common_root = lj_lib_checktab(L, 1), *owners = lj_lib_checktab(L, 2);
  int32_t count = lj_lib_checkint(L, 3), owner;
  GCtab *sizes = lj_tab_new(L, count + 1, 0);
  List taken = { 0 };
  MSize first_owned, end_of_owned, i;
  GCobj *o;
  mark_keys(L, lj_lib_checktab(L, 4), &taken);
  first_owned = taken.count;
  for (o = gcref(G(L)->gc.root); o; o = gcnext(o)) {
    int is_candidate = is_table(o) || o->gch.gct == ~LJ_TTHREAD || (is_function(o) && isluafunc(&o->fn));
    if (is_candidate && owner_of(L, owners, o)) take_object(L, &taken, o);
  }
  end_of_owned = taken.count;
  take_object(L, &taken, obj2gco(common_root));
  weigh_from(L, &taken, end_of_owned);
  for (owner = 1; owner <= count; owner++) setnumV(arrayslot(sizes, owner), 0);
  /* The oldest first, so that what a library holds is not put down to those that use it. */
  for (i = end_of_owned; i-- > first_owned;) {
    MSize first = taken.count;
    double bytes = take_contents(L, &taken, taken.items[i]);
    arrayslot(sizes, owner_of(L, owners, taken.items[i]))->n += bytes + weigh_from(L, &taken, first);
  }
  release(L, &taken);
  settabV(L, L->top++, sizes);
  return 1;
}

/* An out-of-memory error calls no handler, so lj_err.c calls this as it raises one. It allocates nothing. */
void heap_note_stack(lua_State *L)
{
  cTValue *list = tvistab(registry(L)) ? lj_tab_getstr(tabV(registry(L)), lj_err_str(L, LJ_ERR_ERRMEM)) : NULL;
  MSize i;
  int size;
  for (i = 1; list && tvistab(list) && i < tabV(list)->asize; i++) {
    cTValue *frame = lj_debug_frame(L, i - 1, &size);
    if (frame)
      setfuncV(L, arrayslot(tabV(list), i), frame_func(frame));
    else
      setnilV(arrayslot(tabV(list), i));
    lj_gc_anybarriert(L, tabV(list));
  }
}
