//! The inexact functions that LuaJIT calls in place of the C library's (luajit/portable_maths.h). They give the same
//! bits on every system and CPU, and are those that the engine and Rapier use.

macro_rules! export {
    ($($name:ident($($argument:ident),*)),*) => {$(
        #[unsafe(export_name = concat!("moonstage_", stringify!($name)))]
        extern "C" fn $name($($argument: f64),*) -> f64 {
            libm::$name($($argument),*)
        }
    )*};
}

export!(sin(x), cos(x), tan(x), asin(x), acos(x), atan(x), atan2(y, x), sinh(x), cosh(x), tanh(x));
export!(exp(x), log(x), log2(x), log10(x));

/// libm may be a bit off for `10 ^ -5`, which scripts compare with `1e-5`. One division by an exact power is not.
#[unsafe(export_name = "moonstage_pow")]
extern "C" fn pow(x: f64, y: f64) -> f64 {
    let has_exact_reciprocal = x == 10.0 && (-22.0..0.0).contains(&y) && y.fract() == 0.0;
    if has_exact_reciprocal { 1.0 / libm::pow(x, -y) } else { libm::pow(x, y) }
}
