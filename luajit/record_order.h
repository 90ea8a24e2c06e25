/* Compiles the functions of lib_order.c. Part of lj_ffrecord.c. */

#include "lib_order.h"

static TRef order_previous(jit_State *J)
{
  return recff_tmpref(J, J->base[1] ? J->base[1] : TREF_NIL, IRTMPREF_IN1);
}

/* Specialises the trace to the types of the pair that is `found` now. */
static void order_return_pair(jit_State *J, RecordFFData *rd, TRef pair, cTValue *found)
{
  IRType key_type = itype2irt(found + 1), value_type = itype2irt(found);
  J->base[0] = lj_record_vload(J, pair, 1, key_type);
  if (key_type != IRT_NIL && results_wanted(J) != 1) {
    J->base[1] = lj_record_vload(J, pair, 0, value_type);
    rd->nres = 2;
  }
}

static TRef order_offset(jit_State *J, TRef base, size_t offset)
{
  return emitir(IRT(IR_ADD, IRT_PTR), base, lj_ir_kintp(J, offset));
}

static TRef order_element(jit_State *J, TRef base, TRef index, size_t size)
{
  TRef wide = emitir(IRT(IR_CONV, IRT_INTP), index, IRT_INTP << IRCONV_DSH | IRT_INT | IRCONV_SEXT);
  return emitir(IRT(IR_ADD, IRT_PTR), base, emitir(IRT(IR_MUL, IRT_INTP), wide, lj_ir_kintp(J, size)));
}

#define order_load(J, type, base, offset, mode) emitir(IRT(IR_XLOAD, type), order_offset(J, base, offset), mode)

static void order_guard_kind(jit_State *J, TRef walk)
{
  TRef kind = order_load(J, IRT_INT, walk, offsetof(Walk, kind), IRXLOAD_READONLY);
  emitir(IRTGI(IR_EQ), kind, lj_ir_kint(J, (int32_t)walk_of(J->fn)->kind));
}

/* The two functions below inline the step that is being recorded, if it is a usual one. They return whether it was. */

static int order_inline_list_step(jit_State *J, RecordFFData *rd, TRef walk, cTValue *previous)
{
  Walk *now = walk_of(J->fn);
  GCtab *t = tabV(rd->argv);
  double done = tvisnil(previous) ? 0 : tvisnumber(previous) ? numberVnum(previous) : -1;
  int is_last = done == now->count;
  RecordIndex ix;
  TRef index;
  if (!(done >= 0 && done <= now->count) || done != (int32_t)done) return 0;
  if (!is_last && (done + 1 >= t->asize || tvisnil(arrayslot(t, (int32_t)done + 1)))) return 0;
  index = tvisnil(previous) ? lj_ir_kint(J, 0) : J->base[1];
  if (!tref_isinteger(index)) index = emitir(IRTGI(IR_CONV), index, IRCONV_INT_NUM | IRCONV_CHECK);
  order_guard_kind(J, walk);
  emitir(IRTGI(is_last ? IR_EQ : IR_ULT), index, order_load(J, IRT_INT, walk, offsetof(Walk, count), IRXLOAD_READONLY));
  if (is_last) {
    J->base[0] = TREF_NIL;
    return 1;
  }
  ix.tab = J->base[0], ix.key = emitir(IRTI(IR_ADD), index, lj_ir_kint(J, 1)), ix.val = 0, ix.idxchain = 0;
  settabV(J->L, &ix.tabv, t);
  setintV(&ix.keyv, (int32_t)done + 1);
  J->base[0] = LJ_DUALNUM ? ix.key : emitir(IRTN(IR_CONV), ix.key, IRCONV_NUM_INT);
  J->base[1] = lj_record_idx(J, &ix);
  rd->nres = 2;
  return 1;
}

/* The cursor and the slot are only hints, and are checked. So it does no harm if the optimiser keeps a stale one. */
static int order_inline_entry_step(jit_State *J, RecordFFData *rd, TRef walk, cTValue *previous)
{
  Walk *now = walk_of(J->fn);
  GCtab *t = tabV(rd->argv);
  uint32_t next = tvisnil(previous) ? 0 : now->cursor + 1;
  TRef index = lj_ir_kint(J, 0), entries, entry, slot, node;
  Node *found = NULL;
  if (next > 0 && (now->entries[now->cursor].key.u64 != previous->u64 || tref_isinteger(J->base[1]))) return 0;
  if (next < now->count) {
    if (now->entries[next].slot - t->asize > t->hmask) return 0;
    found = &noderef(t->node)[now->entries[next].slot - t->asize];
    if (found->key.u64 != now->entries[next].key.u64 || tvisnil(&found->val)) return 0;
  }
  order_guard_kind(J, walk);
  entries = order_offset(J, walk, offsetof(Walk, entries));
  if (next > 0) {
    TRef cursor = order_load(J, IRT_INT, walk, offsetof(Walk, cursor), 0);
    TRef last = lj_record_vload(J, order_element(J, entries, cursor, sizeof(Entry)), 0, itype2irt(previous));
    if (!tref_ispri(last)) emitir(IRTG(IR_EQ, tref_type(last)), last, J->base[1]);
    index = emitir(IRTI(IR_ADD), cursor, lj_ir_kint(J, 1));
    emitir(IRTGI(found ? IR_LT : IR_GE), index, order_load(J, IRT_INT, walk, offsetof(Walk, count), IRXLOAD_READONLY));
  }
  if (!found) {
    J->base[0] = TREF_NIL;
    return 1;
  }
  entry = order_element(J, entries, index, sizeof(Entry));
  /* Volatile, or two steps could share the loads from the node. */
  slot = emitir(IRTI(IR_SUB), order_load(J, IRT_INT, entry, offsetof(Entry, slot), IRXLOAD_VOLATILE),
                emitir(IRTI(IR_FLOAD), J->base[0], IRFL_TAB_ASIZE));
  emitir(IRTGI(IR_ULE), slot, emitir(IRTI(IR_FLOAD), J->base[0], IRFL_TAB_HMASK));
  node = order_element(J, emitir(IRT(IR_FLOAD, IRT_PGC), J->base[0], IRFL_TAB_NODE), slot, sizeof(Node));
  emitir(IRTG(IR_EQ, IRT_U64), order_load(J, IRT_U64, node, offsetof(Node, key), IRXLOAD_VOLATILE),
         order_load(J, IRT_U64, entry, offsetof(Entry, key), IRXLOAD_READONLY));
  /* The value's type is checked even if it is not wanted, since it may have become nil. */
  J->base[0] = lj_record_vload(J, node, 1, itype2irt(&found->key));
  J->base[1] = lj_record_vload(J, node, 0, itype2irt(&found->val));
  emitir(IRTI(IR_XSTORE), order_offset(J, walk, offsetof(Walk, cursor)), index);
  rd->nres = 2;
  return 1;
}

static void LJ_FASTCALL recff_order_step(jit_State *J, RecordFFData *rd)
{
  if (tref_istab(J->base[0])) {
    cTValue *previous = J->base[1] ? &rd->argv[1] : niltv(J->L);
    TRef walk = order_load(J, IRT_PTR, J->base[-2], WALK_OFFSET, IRXLOAD_READONLY), pair;
    uint32_t kind = walk_of(J->fn)->kind;
    if (kind == WALK_LIST && order_inline_list_step(J, rd, walk, previous)) return;
    if (kind == WALK_ENTRIES && order_inline_entry_step(J, rd, walk, previous)) return;
    order_guard_kind(J, walk);
    if (kind == WALK_SINGLE && !tvisnil(previous)) {
      J->base[0] = TREF_NIL;
      return;
    }
    pair = lj_ir_call(J, IRCALL_lj_order_step, J->base[-2], J->base[0], order_previous(J));
    order_return_pair(J, rd, pair, lj_order_step(J->L, J->fn, tabV(rd->argv), previous));
  }
}

static void LJ_FASTCALL recff_order_walk(jit_State *J, RecordFFData *rd)
{
  if (tref_istab(J->base[0])) J->base[0] = lj_ir_call(J, IRCALL_lj_order_walk, J->base[0]);
  UNUSED(rd);
}

static void LJ_FASTCALL recff_order_next(jit_State *J, RecordFFData *rd)
{
  TRef table = J->base[0], pair;
  cTValue *previous, *found;
  OrderUse use;
  if (!tref_istab(table)) return; /* The interpreter raises the error. */
  previous = J->base[1] ? &rd->argv[1] : niltv(J->L);
  /* Below the trace's first frame, the caller may be another one next time. */
  use = lj_order_use(J->L, previous);
  if (J->framedepth == 0 && tvisnil(previous)) {
    recff_nyiu(J, rd);
  } else if (use == ORDER_LOOP) {
    TRef walk = lj_ir_call(J, IRCALL_lj_order_walk, table);
    J->base[ORDER_ITERATOR_SLOT] = walk;
    pair = lj_ir_call(J, IRCALL_lj_order_step, walk, table, order_previous(J));
    order_return_pair(J, rd, pair, lj_order_step(J->L, lj_order_walk(J->L, tabV(rd->argv)), tabV(rd->argv), previous));
  } else {
    found = use == ORDER_TEST ? lj_order_any(J->L, tabV(rd->argv)) : lj_order_next(J->L, tabV(rd->argv), previous);
    if (!found) {
      recff_nyiu(J, rd);
      return;
    }
    pair = use == ORDER_TEST ? lj_ir_call(J, IRCALL_lj_order_any, table)
                             : lj_ir_call(J, IRCALL_lj_order_next, table, order_previous(J));
    emitir(IRTG(IR_NE, IRT_PGC), pair, lj_ir_kptr(J, NULL)); /* A test against KNULL would be folded away. */
    order_return_pair(J, rd, pair, found);
  }
}
