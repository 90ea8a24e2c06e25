/* The other symbols that LuaJIT expects of its assembly. Numbers out of range convert as on x86-64. */

#define LUA_CORE

#include "lj_vm.h"
#include "vm.h"

double lj_vm_floor(double number) { return floor(number); }
double lj_vm_ceil(double number) { return ceil(number); }
int32_t lj_vm_tobit(double number) { return to_bits(number); }

int64_t lj_vm_num2int_check(double number)
{
  int32_t whole = (int32_t)number;
  return whole == number ? (int64_t)(uint32_t)whole : (int64_t)0x8000000080000000u;
}

int64_t lj_vm_num2i64(double number)
{
  return fabs(number) < 0x1p63 ? (int64_t)number : INT64_MIN;
}

uint64_t lj_vm_num2u64(double number)
{
  return (uint64_t)lj_vm_num2i64(fabs(number) < 0x1p63 ? number : number - 0x1p64);
}

/* Never called. The interpreter tells by their addresses what to do with a metamethod's result. */
void lj_cont_cat(void) {}
void lj_cont_ra(void) {}
void lj_cont_nop(void) {}
void lj_cont_condt(void) {}
void lj_cont_condf(void) {}
void lj_cont_hook(void) {}

/* LuaJIT fills a dispatch table with these, which this interpreter does not read. */
char lj_vm_asm_begin[1];
void lj_vm_record(void) {}
void lj_vm_inshook(void) {}
void lj_vm_rethook(void) {}
void lj_vm_callhook(void) {}
void lj_vm_profhook(void) {}
void lj_vm_IITERN(void) {}
