/*
The loop that runs LuaJIT's bytecode. lj_bc.h lists the instructions, and lj_frame.h the layout of frames.

It is one function, so that its state stays in registers. Calls, returns and metamethods are jumps within it, which lets
a coroutine yield through any of them. Before anything that may raise an error, collect or move the stack, `SAVE` tells
LuaJIT where we are, and `RELOAD` follows.
*/

#define LUA_CORE

#include "lj_buf.h"
#include "lj_dispatch.h"
#include "lj_err.h"
#include "lj_ff.h"
#include "lj_func.h"
#include "lj_gc.h"
#include "lj_meta.h"
#include "lj_state.h"
#include "lj_str.h"
#include "lj_tab.h"
#include "lj_vm.h"
#include "vm.h"
#include "vm_memory.h"

#include "vm_builtins.h"

LJ_NORET void lj_ffh_coroutine_wrap_err(lua_State *L, lua_State *co);

/* The watchdog looks at the clock after this much work. A loop's turn or a call is 1, and C may take far longer. */
enum { WORK_BETWEEN_CHECKS = 1 << 13, WORK_IN_C = 16 };
static int32_t work_left = WORK_BETWEEN_CHECKS;

/* Added to each opcode while a hook is set. */
enum { HOOKED = 0x100 };

static LJ_AINLINE TValue *find_string(GCtab *t, GCstr *key)
{
  uint64_t wanted = (uint64_t)LJ_TSTR << 47 | (uintptr_t)key;
  Node *node = hashstr(t, key);
  do {
    if (node->key.u64 == wanted) return &node->val;
  } while ((node = nextnode(node)));
  return NULL;
}

#define lacks_metamethod(t, name) (!gcref((t)->metatable) || (tabref((t)->metatable)->nomm & 1 << MM_##name))

/* Whether a table takes a store to this slot without asking `__newindex`. */
#define takes_store(t, slot) (!tvisnil(slot) || lacks_metamethod(t, newindex))

static LJ_AINLINE int is_hook_due(global_State *g, BCOp op)
{
  if (hook_active(g)) return 0;
  if ((g->hookmask & LUA_MASKCOUNT) && --g->hookcount == 0) return 1;
  return (g->hookmask & LUA_MASKLINE) || ((g->hookmask & LUA_MASKRET) && bc_isret(op));
}

/* Leaves as many results as the C caller asked for where the called function was. */
static void return_to_c(lua_State *L, CFrame *cframe, TValue *base, Link link, TValue *results, uint32_t count)
{
  uint32_t wanted = cframe->nres ? (uint32_t)cframe->nres - 1 : count, i;
  L->base = base - link_slots(link), L->top = base - 2;
  for (i = 0; i < count && i < wanted; i++) *L->top++ = results[i];
  if (i < wanted) lj_state_checkstack(L, wanted - i);
  for (; i < wanted; i++) setnilV(L->top++);
  L->cframe = cframe->previous;
  setvmstate(G(L), C);
}

#define A (base + bc_a(ins))
#define B (base + bc_b(ins))
#define C (base + bc_c(ins))
#define D (base + bc_d(ins))
#define OBJECT(index) gcref(((const GCRef *)constants)[~(int32_t)(index)])
#define UPVALUE(index) (&gcref(function_of(base)->l.uvptr[index])->uv)
#define PROTOTYPE_BEFORE(pc) ((GCproto *)((char *)(pc) - sizeof(BCIns) - sizeof(GCproto)))

#define SAVE() (L->base = base, setmref(cframe->pc, pc))
#define RELOAD() (base = L->base, hooked = (g->hookmask & HOOK_EVENTMASK) ? HOOKED : 0)
#define RELOAD_CONSTANTS() (constants = mref(funcproto(function_of(base))->k, TValue))
#define NEXT goto fetch
#define SPEND(work) \
  if (LJ_UNLIKELY((work_left -= (work)) < 0)) \
    work_left = WORK_BETWEEN_CHECKS, moonstage_check_time(), hooked = (g->hookmask & HOOK_EVENTMASK) ? HOOKED : 0
/* A browser switches to its optimised code only at a call, so a long loop leaves this function and comes back. */
#define LOOP_BACK(jump) { pc += bc_j(jump); if (LJ_LIKELY(--work_left >= 0)) NEXT; SAVE(); return UNFINISHED; }
/* Every test is followed by the jump that it takes if it holds. */
#define JUMP_IF(condition) { pc += (condition) ? bc_j(*pc) + 1 : 1; NEXT; }

#define COMPARE(test) \
  if (LJ_UNLIKELY(!tvisnum(A) || !tvisnum(D))) goto compare_others; \
  JUMP_IF(test)

#define ARITHMETIC(first, second, result) \
  left = (first), right = (second); \
  if (LJ_UNLIKELY(!tvisnum(left) || !tvisnum(right))) goto calculate_with_others; \
  { double x = left->n, y = right->n; A->n = (result); } \
  NEXT

#define ARITHMETIC_CASES(name, result) \
  case BC_##name##VN: ARITHMETIC(B, constants + bc_c(ins), result); \
  case BC_##name##NV: ARITHMETIC(constants + bc_c(ins), B, result); \
  case BC_##name##VV: ARITHMETIC(B, C, result)

#define BITWISE(first, second, result) \
  if (LJ_UNLIKELY(!tvisnum(first) || !tvisnum(second))) SAVE(), lj_meta_bitop(L, A, first, second, bc_op(ins)); \
  { int32_t x = to_bits((first)->n), y = to_bits((second)->n); A->n = (int32_t)(result); } \
  NEXT

enum { UNFINISHED = -1 };

static LJ_NOINLINE int interpret_for_a_while(lua_State *L, CFrame *cframe, Start start, TValue *values)
{
  global_State *g = G(L);
  TValue *base;
  const BCIns *pc = NULL;
  cTValue *constants = NULL;
  BCIns ins;
  uint32_t hooked;
  /* `values`, `count` and `link` are a call's arguments and its way back, or a return's results and its way. */
  uint32_t count = (uint32_t)(L->top - values);
  Link link;
  /* The operands of the instruction that has left its fast path. */
  cTValue *left, *right;
  TValue *slot, subject, key;
  GCtab *table;
  GCstr *name;
  int32_t index;

  setvmstate(g, INTERP);
  RELOAD();
  if (start == START_IN_LOOP) {
    pc = mref(cframe->pc, const BCIns);
    RELOAD_CONSTANTS();
    SPEND(1);
    NEXT;
  }
  if (start == START_RETURN) {
    link = link_of(base);
    goto return_values;
  }
  link = link_to(base, values, start == START_CALL ? FRAME_C : FRAME_CP);
  goto call;

fetch:
  ins = *pc++;
  index = (int32_t)(bc_op(ins) | hooked);
dispatch:
  switch (index) {

  /* -- Tests ------------------------------------------------------------------------------------------------------- */

  case BC_ISLT: COMPARE(A->n < D->n);
  case BC_ISGE: COMPARE(!(A->n < D->n));
  case BC_ISLE: COMPARE(A->n <= D->n);
  case BC_ISGT: COMPARE(!(A->n <= D->n));
  compare_others:
    SAVE();
    values = lj_meta_comp(L, A, D, bc_op(ins));
  use_comparison:
    if ((uintptr_t)values > 1) goto call_binary_metamethod;
    JUMP_IF(values);

  case BC_ISEQV: case BC_ISNEV:
    index = bc_op(ins) == BC_ISNEV;
    if (tvisnum(A)) JUMP_IF((A->n == D->n) != index); /* Other values are NaNs. */
    if (A->u64 == D->u64) JUMP_IF(!index);
    if (itype(A) != itype(D) || !tvistabud(A) || lacks_metamethod(&gcV(A)->gch, eq)) JUMP_IF(index);
    SAVE();
    values = lj_meta_equal(L, gcV(A), gcV(D), index);
    goto use_comparison;
  case BC_ISEQS: JUMP_IF(tvisstr(A) && gcV(A) == OBJECT(bc_d(ins)));
  case BC_ISNES: JUMP_IF(!(tvisstr(A) && gcV(A) == OBJECT(bc_d(ins))));
  case BC_ISEQN: JUMP_IF(A->n == constants[bc_d(ins)].n);
  case BC_ISNEN: JUMP_IF(A->n != constants[bc_d(ins)].n);
  case BC_ISEQP: JUMP_IF(itype(A) == ~bc_d(ins));
  case BC_ISNEP: JUMP_IF(itype(A) != ~bc_d(ins));
  case BC_ISTC:
    if (!tvistruecond(D)) JUMP_IF(0);
    *A = *D;
    JUMP_IF(1);
  case BC_ISFC:
    if (tvistruecond(D)) JUMP_IF(0);
    *A = *D;
    JUMP_IF(1);
  case BC_IST: JUMP_IF(tvistruecond(D));
  case BC_ISF: JUMP_IF(!tvistruecond(D));
  case BC_ISTYPE: case BC_ISNUM:
    if (bc_op(ins) == BC_ISNUM ? tvisnum(A) : itype(A) + bc_d(ins) == 0) NEXT;
    SAVE();
    lj_meta_istype(L, bc_a(ins), bc_d(ins));
    RELOAD();
    NEXT;

  /* -- Operators --------------------------------------------------------------------------------------------------- */

  case BC_MOV: *A = *D; NEXT;
  case BC_NOT: setboolV(A, !tvistruecond(D)); NEXT;
  case BC_UNM: ARITHMETIC(D, D, ((void)y, -x));
  ARITHMETIC_CASES(ADD, x + y);
  ARITHMETIC_CASES(SUB, x - y);
  ARITHMETIC_CASES(MUL, x * y);
  ARITHMETIC_CASES(DIV, x / y);
  ARITHMETIC_CASES(MOD, x - floor(x / y) * y);
  case BC_POW: ARITHMETIC(B, C, pow(x, y));
  calculate_with_others:
    SAVE();
    if ((values = lj_meta_arith(L, A, left, right, bc_op(ins)))) goto call_binary_metamethod;
    NEXT;

  case BC_BNOT: BITWISE(D, D, ((void)y, ~x));
  case BC_BAND: BITWISE(B, C, x & y);
  case BC_BOR: BITWISE(B, C, x | y);
  case BC_BXOR: BITWISE(B, C, x ^ y);
  case BC_BSHL: BITWISE(B, C, (uint32_t)x << (y & 31));
  case BC_BSHR: BITWISE(B, C, (uint32_t)x >> (y & 31));
  case BC_BSAR: BITWISE(B, C, x >> (y & 31));

  case BC_LEN:
    if (tvisstr(D)) {
      A->n = strV(D)->len;
      NEXT;
    }
    if (!tvistab(D) || !lacks_metamethod(tabV(D), len)) {
      SAVE();
      if ((values = lj_meta_len(L, D))) goto call_binary_metamethod;
    }
    A->n = lj_tab_len(tabV(D));
    NEXT;

  case BC_CAT:
    slot = C;
  concatenate:
    SAVE();
    values = lj_meta_cat(L, slot, (int)(slot - B));
    RELOAD();
    SPEND(WORK_IN_C);
    if (values) goto call_binary_metamethod;
    *A = *B;
    NEXT;

  /* -- Constants, upvalues and closures ---------------------------------------------------------------------------- */

  case BC_KSTR: setstrV(L, A, &OBJECT(bc_d(ins))->str); NEXT;
  case BC_KSHORT: A->n = (int16_t)bc_d(ins); NEXT;
  case BC_KNUM: *A = constants[bc_d(ins)]; NEXT;
  case BC_KPRI: setpriV(A, ~bc_d(ins)); NEXT;
  case BC_KNIL:
    for (slot = A; slot <= D; slot++) setnilV(slot);
    NEXT;

  case BC_UGET: *A = *uvval(UPVALUE(bc_d(ins))); NEXT;
  case BC_USETN: *uvval(UPVALUE(bc_a(ins))) = constants[bc_d(ins)]; NEXT;
  case BC_USETP: setpriV(uvval(UPVALUE(bc_a(ins))), ~bc_d(ins)); NEXT;
  case BC_USETV: case BC_USETS: {
    GCupval *upvalue = UPVALUE(bc_a(ins));
    slot = uvval(upvalue);
    if (bc_op(ins) == BC_USETV) *slot = *D; else setstrV(L, slot, &OBJECT(bc_d(ins))->str);
    if (LJ_UNLIKELY(isblack(obj2gco(upvalue))) && upvalue->closed && tviswhite(slot)) lj_gc_barrieruv(g, slot);
    NEXT;
  }
  case BC_UCLO:
    if (gcref(L->openupval)) lj_func_closeuv(L, A);
    LOOP_BACK(ins);
  case BC_FNEW: {
    GCfunc *closure;
    SAVE();
    closure = lj_func_newL_gc(L, &OBJECT(bc_d(ins))->pt, &function_of(base)->l);
    RELOAD();
    setfuncV(L, A, closure);
    NEXT;
  }

  /* -- Tables ------------------------------------------------------------------------------------------------------ */

  case BC_TNEW: case BC_TDUP:
    SAVE();
    lj_gc_check_fixtop(L);
    count = bc_d(ins) & 0x7ff;
    table = bc_op(ins) == BC_TDUP ? lj_tab_dup(L, &OBJECT(bc_d(ins))->tab)
                                  : lj_tab_new(L, count == 0x7ff ? 0x801 : count, bc_d(ins) >> 11);
    RELOAD();
    settabV(L, A, table);
    NEXT;

  case BC_GGET:
    settabV(L, &subject, tabref(function_of(base)->l.env));
    left = &subject, name = &OBJECT(bc_d(ins))->str;
    goto get_by_name;
  case BC_TGETS:
    left = B, name = &OBJECT(bc_c(ins))->str;
  get_by_name:
    if (LJ_LIKELY(tvistab(left))) {
      table = tabV(left), slot = find_string(table, name);
      if (LJ_LIKELY(slot && !tvisnil(slot))) {
        *A = *slot;
        NEXT;
      } else if (lacks_metamethod(table, index)) {
        setnilV(A);
        NEXT;
      }
      /* Every access to an entity's field comes this way. */
      slot = find_string(tabref(table->metatable), mmname_str(g, MM_index));
      if (slot && tvisfunc(slot)) {
        values = base + funcproto(function_of(base))->framesize + 4, count = 2;
        setcont(values - 4, lj_cont_ra);
        goto call_field_metamethod;
      }
    }
    setstrV(L, &key, name);
    right = &key;
    goto get_by_any;
  case BC_TGETB:
    index = bc_c(ins), key.n = index, left = B, right = &key;
    goto get_by_index;
  case BC_TGETV:
    left = B, right = C;
    if (tvisstr(right)) {
      name = strV(right);
      goto get_by_name;
    }
    index = lj_num2int(right->n);
    if (LJ_UNLIKELY(index != right->n)) goto get_by_any;
  get_by_index:
    if (LJ_LIKELY(tvistab(left))) {
      cTValue *found = lj_tab_getint(tabV(left), index);
      if (LJ_LIKELY(found && !tvisnil(found))) {
        *A = *found;
        NEXT;
      }
    } else if (read_memory(left, index, A)) {
      NEXT;
    }
  get_by_any:
    SAVE();
    if ((left = lj_meta_tget(L, left, right))) {
      *A = *left;
      NEXT;
    }
    values = L->top;
    goto call_binary_metamethod;
  case BC_TGETR:
    left = lj_tab_getint(tabV(B), lj_num2int(C->n));
    *A = left ? *left : *niltvg(g);
    NEXT;

  case BC_GSET:
    settabV(L, &subject, tabref(function_of(base)->l.env));
    left = &subject, name = &OBJECT(bc_d(ins))->str;
    goto set_by_name;
  case BC_TSETS:
    left = B, name = &OBJECT(bc_c(ins))->str;
  set_by_name:
    if (LJ_LIKELY(tvistab(left))) {
      table = tabV(left), slot = find_string(table, name);
      if (LJ_LIKELY(slot && takes_store(table, slot))) {
        table->nomm = 0; /* It may be a metatable. */
        goto store;
      }
      slot = gcref(table->metatable) ? find_string(tabref(table->metatable), mmname_str(g, MM_newindex)) : NULL;
      if (slot && tvisfunc(slot)) {
        values = base + funcproto(function_of(base))->framesize + 4, count = 3;
        setcont(values - 4, lj_cont_nop);
        values[2] = *A;
        goto call_field_metamethod;
      }
    }
    setstrV(L, &key, name);
    right = &key;
    goto set_by_any;
  case BC_TSETB:
    index = bc_c(ins), key.n = index, left = B, right = &key;
    goto set_by_index;
  case BC_TSETV:
    left = B, right = C;
    if (tvisstr(right)) {
      name = strV(right);
      goto set_by_name;
    }
    index = lj_num2int(right->n);
    if (LJ_UNLIKELY(index != right->n)) goto set_by_any;
  set_by_index:
    if (LJ_LIKELY(tvistab(left))) {
      table = tabV(left), slot = arrayslot(table, index);
      if (LJ_LIKELY(inarray(table, index) && takes_store(table, slot))) goto store;
    } else if (write_memory(left, index, A)) {
      NEXT;
    }
  set_by_any:
    SAVE();
    if ((slot = lj_meta_tset(L, left, right))) {
      *slot = *A;
      NEXT;
    }
    values = L->top, count = 3;
    values[2] = *A;
    goto call_metamethod;
  case BC_TSETR:
    SAVE();
    table = tabV(B), index = lj_num2int(C->n), slot = lj_tab_setint(L, table, index);
  store:
    *slot = *A;
    lj_gc_anybarriert(L, table);
    NEXT;
  case BC_TSETM:
    table = tabV(A - 1), index = (int32_t)constants[bc_d(ins)].u32.lo, count = cframe->multres - 1;
    SAVE();
    if (count > 0 && index + count > table->asize) lj_tab_reasize(L, table, index + count);
    if (count > 0) memcpy(arrayslot(table, index), A, count * sizeof(TValue));
    lj_gc_anybarriert(L, table);
    NEXT;

  /* -- Loops ------------------------------------------------------------------------------------------------------- */

  case BC_JMP: LOOP_BACK(ins);
  case BC_LOOP: case BC_ILOOP:
    SPEND(1);
    NEXT;
  case BC_FORI:
    slot = A;
    if (LJ_UNLIKELY(!tvisnum(slot + FORL_IDX) || !tvisnum(slot + FORL_STOP) || !tvisnum(slot + FORL_STEP))) {
      SAVE();
      lj_meta_for(L, slot);
    }
    slot[FORL_EXT] = slot[FORL_IDX];
    if (!(slot[FORL_STEP].it64 < 0 ? slot->n >= slot[FORL_STOP].n : slot->n <= slot[FORL_STOP].n)) pc += bc_j(ins);
    NEXT;
  case BC_FORL: case BC_IFORL:
    slot = A;
    slot[FORL_EXT].n = slot[FORL_IDX].n += slot[FORL_STEP].n;
    if (slot[FORL_STEP].it64 < 0 ? slot->n >= slot[FORL_STOP].n : slot->n <= slot[FORL_STOP].n) LOOP_BACK(ins);
    NEXT;
  case BC_ITERL: case BC_IITERL:
    if (tvisnil(A)) NEXT;
    A[-1] = *A;
    LOOP_BACK(ins);
  case BC_ITERC:
    A[0] = A[-3], A[2] = A[-2], A[3] = A[-1];
    count = 2;
    goto call_from_lua;

  /* The parser has guessed that this loop is over `next`. If so, its control variable is a position in the table. */
  case BC_ISNEXT:
    if (tvisfunc(A - 3) && funcV(A - 3)->c.ffid == FF_next && tvistab(A - 2) && tvisnil(A - 1)) {
      A[-1].u64 = (uint64_t)LJ_KEYINDEX << 32;
    } else {
      setbc_op(pc - 1, BC_JMP);
      setbc_op(pc + bc_j(ins), BC_ITERC);
    }
    pc += bc_j(ins);
    NEXT;
  case BC_ITERN:
    table = tabV(A - 2), count = A[-1].u32.lo;
    while (count < table->asize && tvisnil(arrayslot(table, count))) count++;
    if (count < table->asize) {
      A[0].n = (int32_t)count, A[1] = *arrayslot(table, count);
    } else {
      Node *nodes = noderef(table->node) - table->asize;
      while (count <= table->asize + table->hmask && tvisnil(&nodes[count].val)) count++;
      if (count > table->asize + table->hmask) JUMP_IF(0);
      A[0] = nodes[count].key, A[1] = nodes[count].val;
    }
    A[-1].u32.lo = count + 1;
    ins = *pc++;
    LOOP_BACK(ins);

  /* -- Calls ------------------------------------------------------------------------------------------------------- */

  case BC_CALLM:
    count = bc_c(ins) + cframe->multres - 1;
    goto call_from_lua;
  case BC_CALL:
    count = bc_c(ins) - 1;
  call_from_lua:
    values = A + 2, link = (Link)pc;
    goto call;

  case BC_CALLMT: case BC_CALLT:
    values = A + 2, count = bc_d(ins) + (bc_op(ins) == BC_CALLMT ? cframe->multres : 0) - 1;
    if (LJ_UNLIKELY(!tvisfunc(values - 2))) {
      SAVE();
      lj_meta_call(L, values - 2, values + count++);
    }
    if ((link_of(base) & FRAME_TYPEP) == FRAME_VARG) base -= link_slots(link_of(base));
    base[-2] = values[-2];
    for (index = 0; index < (int32_t)count; index++) base[index] = values[index];
    goto enter;

  case BC_VARG:
    values = base - link_slots(link_of(base)) + bc_c(ins);
    index = (int32_t)(base - 2 - values), index = index < 0 ? 0 : index;
    count = bc_b(ins) ? bc_b(ins) - 1 : (uint32_t)index;
    if (LJ_UNLIKELY(A + count > tvref(L->maxstack))) {
      SAVE();
      L->top = A;
      lj_state_growstack(L, count);
      RELOAD();
      pc--;
      NEXT;
    }
    if (!bc_b(ins)) cframe->multres = count + 1;
    for (slot = A; count > 0; count--) *slot++ = index-- > 0 ? *values++ : *niltvg(g);
    NEXT;

  case BC_RET1:
    link = link_of(base), values = A, count = 1;
    if (LJ_LIKELY((link & FRAME_TYPE) == FRAME_LUA && bc_b(((const BCIns *)link)[-1]) == 2)) {
      base[-2] = *values;
      goto resume_caller;
    }
    goto return_values;
  case BC_RET0: case BC_RET: case BC_RETM:
    link = link_of(base), values = A, count = bc_d(ins) + (bc_op(ins) == BC_RETM ? cframe->multres : 0) - 1;
    goto return_values;

  default:
    if (is_hook_due(g, bc_op(ins))) {
      L->base = base;
      lj_dispatch_ins(L, pc);
      RELOAD();
    }
    index = bc_op(ins);
    goto dispatch;
  }

call_field_metamethod:
  values[-2] = *slot, values[0] = *left;
  setstrV(L, values + 1, name);
  goto call_metamethod;
call_binary_metamethod:
  count = 2;
call_metamethod:
  setframe_pc(values - 3, pc);
  link = link_to(base, values, FRAME_CONT);
call:
  if (LJ_UNLIKELY(!tvisfunc(values - 2))) {
    L->base = base;
    setmref(cframe->pc, link);
    lj_meta_call(L, values - 2, values + count++);
  }
  base = values;
  base[-1].ftsz = (int64_t)link;
enter: {
  GCfunc *fn = function_of(base);
  pc = mref(fn->c.pc, const BCIns);
  ins = *pc++;
  if (LJ_LIKELY(isluafunc(fn))) {
    GCproto *prototype = PROTOTYPE_BEFORE(pc);
    uint32_t parameters = prototype->numparams;
    /* A function with `...` gets a second frame above its arguments, with the named ones moved there. */
    values = LJ_UNLIKELY(prototype->flags & PROTO_VARARG) ? base + count + 2 : base;
    if (LJ_UNLIKELY(values + bc_a(ins) > tvref(L->maxstack))) {
      pc++, index = bc_a(ins);
      goto grow_and_enter;
    }
    if (LJ_UNLIKELY(values != base)) {
      values[-2] = base[-2], values[-1].ftsz = (int64_t)link_to(base, values, FRAME_VARG);
      for (index = 0; index < (int32_t)count && index < (int32_t)parameters; index++)
        values[index] = base[index], setnilV(base + index);
      base = values;
    }
    while (count < parameters) setnilV(base + count++);
    constants = mref(prototype->k, TValue);
    SPEND(1);
    NEXT;
  }

  link = link_of(base), pc = (const BCIns *)link;
  if (bc_op(ins) != BC_FUNCC && (index = call_builtin(L, fn, base, count)) != NEEDS_FALLBACK) {
    values = base - 2, count = (uint32_t)index;
    goto return_values;
  }
  if (LJ_UNLIKELY(base + count + LUA_MINSTACK > tvref(L->maxstack))) {
    index = LUA_MINSTACK;
    goto grow_and_enter;
  }
  L->base = base, L->top = base + count;
  if (bc_op(ins) == BC_FUNCC) {
    setvmstate(g, C);
    index = fn->c.f(L);
    if (LJ_UNLIKELY(index < 0)) return LUA_YIELD;
    setgcref(g->cur_L, obj2gco(L));
    setvmstate(g, INTERP);
    RELOAD();
    SPEND(WORK_IN_C);
    link = link_of(base), count = (uint32_t)index, values = L->top - count;
    goto return_values;
  }

  SAVE();
  switch (fn->c.ffid) {
  case FF_pcall: case FF_xpcall:
    index = fn->c.ffid == FF_xpcall;
    if (count < 1u + index || (index && !tvisfunc(base + 1))) break;
    /* The unwinder looks for xpcall's handler in its first slot. */
    if (index) key = base[0], base[0] = base[1], base[1] = key;
    values = base + index + 2, count -= index + 1;
    memmove(values, values - 1, count * sizeof(TValue));
    link = link_to(base, values, hook_active(g) ? FRAME_PCALLH : FRAME_PCALL);
    goto call;

  case FF_coroutine_yield:
    if (!cframe_canyield(L->cframe)) break;
    L->cframe = NULL, L->status = LUA_YIELD;
    return LUA_YIELD;

  case FF_coroutine_resume: case FF_coroutine_wrap_aux: {
    int is_wrapped = fn->c.ffid == FF_coroutine_wrap_aux, status;
    cTValue *thread = is_wrapped ? fn->c.upvalue : base;
    lua_State *co = (is_wrapped || count > 0) && tvisthread(thread) ? threadV(thread) : NULL;
    if (!co || co->cframe || co->status > LUA_YIELD || (co->status == LUA_OK && co->top == co->base)) break;
    if (co->top + count + 1 > tvref(co->maxstack)) break;
    status = vm_resume_from_lua(L, co, base + !is_wrapped, count - !is_wrapped);
    if (status > LUA_YIELD && is_wrapped) lj_ffh_coroutine_wrap_err(L, co);
    if (status > LUA_YIELD) *L->top++ = *--co->top;
    RELOAD();
    if (!is_wrapped) setboolV(base, status <= LUA_YIELD);
    values = base, count = (uint32_t)(L->top - base);
    goto return_values;
  }

  case FF_string_sub: case FF_string_reverse: case FF_string_lower: case FF_string_upper:
    index = string_builtin(L, fn->c.ffid, count);
    RELOAD();
    SPEND(WORK_IN_C);
    if (index == NEEDS_FALLBACK) break;
    values = base - 2, count = 1;
    goto return_values;

  case FF_string_char:
    lj_gc_check(L);
    break;
  }

  index = fn->c.f(L);
  RELOAD();
  if (index > 0) {
    values = base - 2, count = (uint32_t)index - 1;
    goto return_values;
  }
  /* It has converted the arguments, or put a metamethod in the function's place. */
  values = base, count = (uint32_t)(L->top - base);
  base -= (link & FRAME_TYPE) == FRAME_LUA ? bc_a(((const BCIns *)link)[-1]) + 2 : link_slots(link);
  goto call;
}

grow_and_enter:
  SAVE();
  L->top = base + count;
  lj_state_growstack(L, (MSize)index);
  RELOAD();
  goto enter;

return_values:
  switch (link & FRAME_TYPEP) {
  case FRAME_LUA: case FRAME_LUAP: {
    TValue *wanted_end = base - 3 + bc_b(((const BCIns *)link)[-1]);
    cframe->multres = count + 1;
    for (slot = base - 2; count > 0; count--) *slot++ = *values++;
    while (slot < wanted_end) setnilV(slot++);
  resume_caller:
    pc = (const BCIns *)link;
    base -= bc_a(pc[-1]) + 2;
    RELOAD_CONSTANTS();
    NEXT;
  }

  case FRAME_CONT: {
    ASMFunction continuation = frame_contf(base - 1);
    left = count > 0 ? values : niltvg(g), slot = base - 4;
    pc = frame_contpc(base - 1), ins = pc[-1];
    base -= link_slots(link);
    RELOAD_CONSTANTS();
    if (continuation == lj_cont_ra || (continuation == lj_cont_cat && slot == B)) {
      *A = *left;
    } else if (continuation == lj_cont_cat) {
      *slot = *left;
      goto concatenate;
    } else if (continuation != lj_cont_nop) {
      JUMP_IF(tvistruecond(left) == (continuation == lj_cont_condt));
    }
    NEXT;
  }

  case FRAME_VARG:
    base -= link_slots(link), link = link_of(base);
    goto return_values;

  case FRAME_PCALL: case FRAME_PCALLH:
    base -= link_slots(link), link = link_of(base);
    values--, count++;
    setboolV(values, 1);
    goto return_values;

  default:
    return_to_c(L, cframe, base, link, values, count);
    return LUA_OK;
  }
}

int vm_interpret(lua_State *L, CFrame *cframe, Start start, TValue *values)
{
  int status;
  while ((status = interpret_for_a_while(L, cframe, start, values)) == UNFINISHED) start = START_IN_LOOP;
  return status;
}
