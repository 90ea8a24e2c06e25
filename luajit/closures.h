/* What the traces of record_closures.h call. Part of lj_func.c. Slots count from the frame in which the trace runs. */

#define trace_slot(L, slot) (tvref(G(L)->jit_base) + (slot))

/* Returns NULL if the frame lies beyond the stack, which only the interpreter can grow. */
GCfunc *lj_func_newL_jit(lua_State *L, GCproto *pt, GCfunc *parent, int32_t frame)
{
  GCfunc *closure;
  if (trace_slot(L, frame) + funcproto(parent)->framesize >= tvref(L->maxstack)) return NULL;
  L->base = trace_slot(L, frame);
  closure = lj_func_newL_gc(L, pt, &parent->l);
  L->base = trace_slot(L, 0);
  return closure;
}

int32_t lj_func_hasopen_jit(lua_State *L, int32_t level)
{
  return gcref(L->openupval) && uvval(&gcref(L->openupval)->uv) >= trace_slot(L, level);
}

void lj_func_closeuv_jit(lua_State *L, int32_t level)
{
  lj_func_closeuv(L, trace_slot(L, level));
}

/* Closes the upvalue of `slot` with `value`, and those above it as they are. The stack is left as it was, since the
   trace may still load from it. */
void lj_func_closeone_jit(lua_State *L, int32_t slot, cTValue *value)
{
  if (lj_func_hasopen_jit(L, slot)) {
    TValue *place = trace_slot(L, slot), held = *place;
    *place = *value;
    lj_func_closeuv(L, place);
    *place = held;
  }
}
