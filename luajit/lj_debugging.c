/*
What a debugger, coverage and the error screen need from the VM. src/script/luajit/debugging.rs calls the last few.

A script's `return f()` is compiled as a plain call and a return, so an error in `f` finds that line. A loop that is made
of tail calls would then overflow. So when the stack grows deep, the calls on top of it become tail calls again. The two
instructions differ only in their opcode, and the frames that are waiting still find their return. Scripts can tell the
difference, so it is the same in every kind of run.

In a VM that *keeps locals*, compiled code also keeps the values of those that are no longer used.
*/

#define lj_debugging_c
#define LUA_CORE

#include "debugging.h"
#include "lj_bc.h"
#include "lj_buf.h"
#include "lj_debug.h"
#include "lj_frame.h"
#include "lj_trace.h"

enum { EXAMINED_FRAMES = 256, TO_TAIL_CALL = BC_CALLT - BC_CALL };

#define previous_frame(frame) (frame_islua(frame) ? frame_prevl(frame) : frame_prevd(frame))
#define is_above_bottom(L, frame) ((frame) > tvref((L)->stack) + LJ_FR2)

static int is_script_frame(lua_State *L, cTValue *frame)
{
  return is_above_bottom(L, frame) && isluafunc(frame_func(frame)) &&
         debugging_has_file(proto_chunkname(funcproto(frame_func(frame))));
}

static int returns_results_of(const BCIns *call)
{
  return call[1] == BCINS_AD(BC_RETM, bc_a(*call), 0);
}

/* The parser has put a return after each. */
void debugging_suspend_tail_calls(GCproto *pt)
{
  BCIns *pc;
  for (pc = proto_bc(pt); pc + 1 < proto_bc(pt) + pt->sizebc; pc++)
    if ((bc_op(*pc) == BC_CALLT || bc_op(*pc) == BC_CALLMT) && returns_results_of(pc))
      setbc_op(pc, bc_op(*pc) - TO_TAIL_CALL);
}

/* Returns whether it found any. */
int debugging_resume_tail_calls(lua_State *L)
{
  TValue *frame = L->base - 1;
  int examined, has_found = 0;
  if (tvref(G(L)->jit_base)) return 0;
  for (examined = 0; examined < EXAMINED_FRAMES && is_above_bottom(L, frame); examined++) {
    BCIns *call = frame_islua(frame) ? (BCIns *)frame_pc(frame) - 1 : NULL;
    frame = previous_frame(frame);
    if (!call || !is_script_frame(L, frame) || bc_b(*call) != 0 || !returns_results_of(call)) continue;
    if (bc_op(*call) == BC_CALL || bc_op(*call) == BC_CALLM) {
      setbc_op(call, bc_op(*call) + TO_TAIL_CALL);
      has_found = 1;
    }
#if LJ_HASJIT
    lj_trace_abort(G(L));
    lj_trace_flushproto(G(L), funcproto(frame_func(frame)));
#endif
  }
  return has_found;
}

/* How many locals are in scope, if they are kept. */
BCReg debugging_kept_slots(global_State *g, GCproto *pt, const BCIns *pc)
{
  int is_kept = g->keeps_locals && pt && debugging_has_file(proto_chunkname(pt));
  const char *info = is_kept ? (const char *)proto_varinfo(pt) : NULL;
  BCPos position = info ? proto_bcpos(pt, pc) : 0, start = 0;
  BCReg count = 0;
  while (info && *info != VARNAME_END) {
    info += *(const uint8_t *)info < VARNAME__MAX ? 1 : strlen(info) + 1;
    start += lj_buf_ruleb128(&info);
    if (start > position) break;
    count += position < start + lj_buf_ruleb128(&info);
  }
  return count;
}

/*
Whether a script begins a line. Lua would also say so after each call, which here includes reading an entity's field,
and when a statement of several lines comes back to its first.
*/
int debugging_begins_line(GCproto *pt, BCPos next, BCPos previous)
{
  BCLine line, previous_line;
  BCOp op = bc_op(proto_bc(pt)[next]);
  if (!debugging_has_file(proto_chunkname(pt))) return 0;
  if (next == 1) return 1;
  if (previous >= pt->sizebc || bc_isret(bc_op(proto_bc(pt)[previous]))) previous = next - 1;
  line = lj_debug_line(pt, next), previous_line = lj_debug_line(pt, previous);
  if (next <= previous || line >= previous_line) return next <= previous || line > previous_line;
  if (next != previous + 1 || (op >= BC_FORL && op <= BC_JFORL) || op == BC_ITERC || op == BC_ITERN) return 1;
  while (--next)
    if (lj_debug_line(pt, next) == line) return 0;
  return 1;
}

/* Whether the function that returns is a script's, or was called by one. */
int debugging_returns_in_script(lua_State *L)
{
  TValue *frame = L->base - 1;
  if (frame_isvarg(frame)) frame = frame_prevd(frame);
  return is_script_frame(L, frame) || is_script_frame(L, previous_frame(frame));
}

LUA_API void debugging_keep_locals(lua_State *L)
{
  G(L)->keeps_locals = 1;
}

/* In a hook: the prototype that is running. */
LUA_API const void *debugging_prototype(lua_State *L)
{
  return curr_proto(L);
}

/* The number of scripts' frames on a thread's stack. */
LUA_API int debugging_depth(lua_State *L)
{
  TValue *frame;
  int depth = 0;
  for (frame = L->base - 1; is_above_bottom(L, frame); frame = previous_frame(frame))
    depth += !frame_isvarg(frame) && is_script_frame(L, frame);
  return depth;
}

/* No hook fires inside another, unless that one says it is not running. Returns whether it was. */
LUA_API int debugging_set_in_hook(lua_State *L, int is_in_hook)
{
  int was_in_hook = hook_active(G(L)) != 0;
  if (is_in_hook) hook_enter(G(L)); else hook_leave(G(L));
  return was_in_hook;
}
