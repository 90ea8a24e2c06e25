/*
Compiles the making of closures (FNEW) and the closing of their upvalues (UCLO). Part of lj_record.c.

A compiled closure gets real open upvalues, so it shares variables just as an interpreted one does. They point at stack
slots that a trace does not write, but LuaJIT already redirects the use of such an upvalue to the slot's IR value, and
keeps the slot in snapshots. So only closing needs the values, and is handed them.
*/

#include "lj_func.h"

/* A slot of the current frame, counted from the frame in which the trace runs. */
static TRef closure_slot(jit_State *J, BCReg slot)
{
  return lj_ir_kint(J, (int32_t)(J->baseslot - 1 - LJ_FR2 + slot));
}

static TRef rec_fnew(jit_State *J, BCReg constant)
{
  GCproto *pt = gco2pt(proto_kgc(J->pt, ~(ptrdiff_t)constant));
  TRef closure = lj_ir_call(J, IRCALL_lj_func_newL_jit, lj_ir_kgc(J, obj2gco(pt), IRT_PROTO), getcurrf(J),
                            closure_slot(J, 0));
  emitir(IRTG(IR_NE, IRT_PGC), closure, lj_ir_kptr(J, NULL));
  /* Calls must be specialised to the prototype, since the closure is new each time. */
  if (pt->flags < PROTO_CLC_POLY) pt->flags |= PROTO_CLC_POLY;
  J->needsnap = 1;
  return closure;
}

static int is_captured(GCproto *pt, BCReg slot)
{
  ptrdiff_t constant;
  MSize i;
  for (constant = 0; constant < (ptrdiff_t)pt->sizekgc; constant++) {
    GCobj *o = proto_kgc(pt, ~constant);
    for (i = 0; o->gch.gct == ~LJ_TPROTO && i < o->pt.sizeuv; i++)
      if ((proto_uv(&o->pt)[i] & (PROTO_UV_LOCAL | 0xff)) == (PROTO_UV_LOCAL | slot)) return 1;
  }
  return 0;
}

static void rec_uclo(jit_State *J, BCReg level)
{
  GCobj *open = gcref(J->L->openupval);
  BCReg slot;
  if (!open || uvval(&open->uv) < J->L->base + level) {
    emitir(IRTGI(IR_EQ), lj_ir_call(J, IRCALL_lj_func_hasopen_jit, closure_slot(J, level)), lj_ir_kint(J, 0));
    return;
  }
  /* Before a return to this frame, an upvalue may have been stored to in memory. That store would be forwarded. */
  if (J->chain[IR_RETF] && J->chain[IR_USTORE]) {
    lj_record_stop(J, LJ_TRLINK_INTERP, 0);
    return;
  }
  /* A trace with a startpc may loop, in whose next turn a slot that it sets further on is stale on the stack. The loads
     come first, since their guards must not follow a closing. */
  for (slot = level; slot < J->maxslot && J->startpc && J->framedepth == 0; slot++)
    if (is_captured(J->pt, slot) && J->L->base[slot].u32.hi != LJ_KEYINDEX) (void)getslot(J, slot);
  for (slot = J->maxslot; slot-- > level;) {
    TRef value = J->base[slot];
    if (value && !(value & (TREF_FRAME | TREF_CONT | TREF_KEYINDEX)) && is_captured(J->pt, slot)) {
      if (!LJ_DUALNUM && tref_isinteger(value)) value = emitir(IRTN(IR_CONV), value, IRCONV_NUM_INT);
      lj_ir_call(J, IRCALL_lj_func_closeone_jit, closure_slot(J, slot),
                 emitir(IRT(IR_TMPREF, IRT_PGC), value, IRTMPREF_IN1));
    }
  }
  /* The slots that the trace has not touched are right on the stack. */
  lj_ir_call(J, IRCALL_lj_func_closeuv_jit, closure_slot(J, level));
}
