/* What a debugger, coverage and the error screen need from the VM. lj_debugging.c has the design. */

#ifndef _DEBUGGING_H
#define _DEBUGGING_H

#include "lj_obj.h"

/* The prelude and text that was given to `load` have other names. */
#define debugging_has_file(chunkname) (*strdata(chunkname) == '@')

LJ_FUNC void debugging_suspend_tail_calls(GCproto *pt);
LJ_FUNC int debugging_resume_tail_calls(lua_State *L);
LJ_FUNC BCReg debugging_kept_slots(global_State *g, GCproto *pt, const BCIns *pc);
LJ_FUNC int debugging_begins_line(GCproto *pt, BCPos next, BCPos previous);
LJ_FUNC int debugging_returns_in_script(lua_State *L);

#endif
