//! The functions that Rust's float methods link to. The page's `Math` has them already, which spares the download
//! a maths library.

use js_sys::Math;

macro_rules! from_javascript {
    ($($name:ident($($argument:ident),*) = $function:ident;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: f32),*) -> f32 {
            Math::$function($($argument.into()),*) as f32
        }
    )*};
}

from_javascript! {
    sinf(x) = sin;
    cosf(x) = cos;
    expf(x) = exp;
    powf(x, y) = pow;
    atan2f(y, x) = atan2;
}
