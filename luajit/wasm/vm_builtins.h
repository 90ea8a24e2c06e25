/*
The usual cases of the library functions that LuaJIT writes in assembly. Part of vm_interpreter.c. Each has a fallback
in LuaJIT's C, which converts the arguments for another try, or does the rare case, or raises the error.
*/

enum { NEEDS_FALLBACK = -1 };

static int substring(lua_State *L, TValue *base, uint32_t count)
{
  GCstr *text = strV(base);
  int32_t length = (int32_t)text->len, first = lj_num2int(base[1].n), last = count > 2 ? lj_num2int(base[2].n) : -1;
  last = last < 0 ? last + length + 1 : last > length ? length : last;
  first = first < 0 ? first + length + 1 : first;
  first = first < 1 ? 1 : first;
  setstrV(L, base - 2, first > last ? &G(L)->strempty : lj_str_new(L, strdata(text) + first - 1, last - first + 1));
  return 1;
}

/* Those that make a string. `L->base` and `L->top` are right. */
static LJ_NOINLINE int string_builtin(lua_State *L, int id, uint32_t count)
{
  TValue *base;
  SBuf *buffer;
  lj_gc_check(L);
  base = L->base;
  if (count < 1 || !tvisstr(base)) return NEEDS_FALLBACK;
  if (id == FF_string_sub)
    return count >= 2 && tvisnum(base + 1) && (count == 2 || tvisnum(base + 2)) ? substring(L, base, count) : NEEDS_FALLBACK;
  buffer = lj_buf_tmp_(L);
  if (id == FF_string_reverse) lj_buf_putstr_reverse(buffer, strV(base));
  else if (id == FF_string_lower) lj_buf_putstr_lower(buffer, strV(base));
  else lj_buf_putstr_upper(buffer, strV(base));
  setstrV(L, base - 2, lj_buf_str(L, buffer));
  return 1;
}

#define return_number(number) return base[-2].n = (number), 1
#define return_bits(bits) return_number((int32_t)(bits))

/* Those that fold any number of numbers. */
static LJ_AINLINE int folding_builtin(int id, TValue *base, uint32_t count)
{
  double result = base->n;
  uint32_t i;
  if (id != FF_math_min && id != FF_math_max) result = to_bits(result);
  for (i = 1; i < count; i++) {
    double other = base[i].n;
    if (!tvisnum(base + i)) return NEEDS_FALLBACK;
    result = id == FF_math_min ? (result < other ? result : other)
           : id == FF_math_max ? (result > other ? result : other)
           : id == FF_bit_band ? to_bits(result) & to_bits(other)
           : id == FF_bit_bor ? to_bits(result) | to_bits(other)
           : to_bits(result) ^ to_bits(other);
  }
  return_number(result);
}

/* Those whose first argument is a number. */
static LJ_AINLINE int number_builtin(int id, TValue *base, uint32_t count)
{
  double x = base->n, y = base[1].n;
  int exponent;
  switch (id) {
  case FF_math_abs: return_number(fabs(x));
  case FF_math_floor: return_number(floor(x));
  case FF_math_ceil: return_number(ceil(x));
  case FF_math_sqrt: return_number(sqrt(x));
  case FF_math_log10: return_number(log10(x));
  case FF_math_exp: return_number(exp(x));
  case FF_math_sin: return_number(sin(x));
  case FF_math_cos: return_number(cos(x));
  case FF_math_tan: return_number(tan(x));
  case FF_math_asin: return_number(asin(x));
  case FF_math_acos: return_number(acos(x));
  case FF_math_atan: return_number(atan(x));
  case FF_math_sinh: return_number(sinh(x));
  case FF_math_cosh: return_number(cosh(x));
  case FF_math_tanh: return_number(tanh(x));
  case FF_math_log: if (count > 1) return NEEDS_FALLBACK; return_number(log(x));
  case FF_tonumber: if (count > 1) return NEEDS_FALLBACK; return_number(x);
  case FF_math_frexp: base[-2].n = frexp(x, &exponent), base[-1].n = exponent; return 2;
  case FF_math_modf: base[-1].n = modf(x, &base[-2].n); return 2;
  case FF_bit_tobit: return_bits(to_bits(x));
  case FF_bit_bnot: return_bits(~to_bits(x));
  case FF_bit_bswap: return_bits(lj_bswap((uint32_t)to_bits(x)));
  case FF_math_min: case FF_math_max: case FF_bit_band: case FF_bit_bor: case FF_bit_bxor:
    return folding_builtin(id, base, count);
  }
  if (count < 2 || !tvisnum(base + 1)) return NEEDS_FALLBACK;
  switch (id) {
  case FF_math_atan2: return_number(atan2(x, y));
  case FF_math_pow: return_number(pow(x, y));
  case FF_math_fmod: return_number(fmod(x, y));
  case FF_math_ldexp: return_number(y != y ? y : ldexp(x, y < -1e5 ? -100000 : y > 1e5 ? 100000 : (int)y));
  case FF_bit_lshift: return_bits((uint32_t)to_bits(x) << (to_bits(y) & 31));
  case FF_bit_rshift: return_bits((uint32_t)to_bits(x) >> (to_bits(y) & 31));
  case FF_bit_arshift: return_bits(to_bits(x) >> (to_bits(y) & 31));
  case FF_bit_rol: return_bits(__builtin_rotateleft32(to_bits(x), to_bits(y)));
  case FF_bit_ror: return_bits(__builtin_rotateright32(to_bits(x), to_bits(y)));
  default: return NEEDS_FALLBACK;
  }
}

/* Those whose first argument is a table. */
static LJ_AINLINE int table_builtin(lua_State *L, GCfunc *fn, TValue *base, uint32_t count)
{
  GCtab *t = tabV(base);
  cTValue *value;
  int found;
  switch (fn->c.ffid) {
  case FF_ipairs_aux:
    if (count < 2 || !tvisnum(base + 1)) return NEEDS_FALLBACK;
    found = (int32_t)((uint32_t)lj_num2int(base[1].n) + 1);
    value = lj_tab_getint(t, found);
    if (!value || tvisnil(value)) return 0;
    base[-2].n = found, base[-1] = *value;
    return 2;
  case FF_next:
    found = lj_tab_next(t, count < 2 ? niltv(L) : base + 1, base - 2);
    if (found == 0) setnilV(base - 2);
    return found < 0 ? NEEDS_FALLBACK : found + 1;
  case FF_pairs: case FF_ipairs:
    if (gcref(t->metatable)) return NEEDS_FALLBACK;
    base[-2] = fn->c.upvalue[0], base[-1] = base[0];
    if (fn->c.ffid == FF_pairs) setnilV(base); else base->n = 0;
    return 3;
  case FF_rawget:
    if (count < 2) return NEEDS_FALLBACK;
    base[-2] = *lj_tab_get(L, t, base + 1);
    return 1;
  case FF_setmetatable:
    if (count < 2 || !tvistab(base + 1) || gcref(t->metatable)) return NEEDS_FALLBACK;
    setgcref(t->metatable, gcV(base + 1));
    lj_gc_anybarriert(L, t);
    base[-2] = base[0];
    return 1;
  default:
    return NEEDS_FALLBACK;
  }
}

static int get_metatable(lua_State *L, TValue *base)
{
  GCtab *metatable = tabref(tvistab(base) || tvisudata(base) ? gcV(base)->gch.metatable : basemt_obj(G(L), base));
  cTValue *shown = metatable ? lj_tab_getstr(metatable, mmname_str(G(L), MM_metatable)) : NULL;
  if (shown && !tvisnil(shown)) base[-2] = *shown;
  else if (metatable) settabV(L, base - 2, metatable);
  else setnilV(base - 2);
  return 1;
}

/* Returns how many results it has left from `base[-2]` on. It allocates nothing. */
static LJ_AINLINE int call_builtin(lua_State *L, GCfunc *fn, TValue *base, uint32_t count)
{
  uint32_t i;
  if (count == 0) return NEEDS_FALLBACK;
  switch (fn->c.ffid) {
  case FF_type:
    base[-2] = fn->c.upvalue[itypemap(base)];
    return 1;
  case FF_assert:
    if (!tvistruecond(base)) return NEEDS_FALLBACK;
    for (i = 0; i < count; i++) (base - 2)[i] = base[i];
    return (int)count;
  case FF_getmetatable:
    return get_metatable(L, base);
  case FF_tostring:
    if (!tvisstr(base)) return NEEDS_FALLBACK;
    base[-2] = base[0];
    return 1;
  default:
    return tvisnum(base) ? number_builtin(fn->c.ffid, base, count)
         : tvistab(base) ? table_builtin(L, fn, base, count) : NEEDS_FALLBACK;
  }
}
