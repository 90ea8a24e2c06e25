/* Replaces the C library's inexact functions, whose last bits depend on the system and the CPU, with those of
   src/script/luajit/maths.rs. */

#ifndef _PORTABLE_MATHS_H
#define _PORTABLE_MATHS_H

#include <math.h>

#define PORTABLE_PREFIX "moonstage_"
/* For the interpreter, which calls them from assembly. */
#define PORTABLE_NAMES " sin cos tan asin acos atan sinh cosh tanh exp log log2 log10 pow atan2 "

double moonstage_sin(double), moonstage_cos(double), moonstage_tan(double);
double moonstage_asin(double), moonstage_acos(double), moonstage_atan(double);
double moonstage_sinh(double), moonstage_cosh(double), moonstage_tanh(double);
double moonstage_exp(double), moonstage_log(double), moonstage_log2(double), moonstage_log10(double);
double moonstage_pow(double, double), moonstage_atan2(double, double);

#define sin moonstage_sin
#define cos moonstage_cos
#define tan moonstage_tan
#define asin moonstage_asin
#define acos moonstage_acos
#define atan moonstage_atan
#define sinh moonstage_sinh
#define cosh moonstage_cosh
#define tanh moonstage_tanh
#define exp moonstage_exp
#define log moonstage_log
#define log2 moonstage_log2
#define log10 moonstage_log10
#define pow moonstage_pow
#define atan2 moonstage_atan2

#endif
