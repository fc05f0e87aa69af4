//! Run-time choice of the instruction set.

pub(crate) use fearless_simd::Level;

/// Runs `$body`, compiled for the best instruction set of `$level`, with `$simd` as its token.
///
/// A row of a tile is one 256-bit vector or a few, so AVX-512 processors run the AVX2 code.
/// Everything that `$body` calls must be `#[inline(always)]` to get the instructions. SSE4.2 has
/// little for `floats` that SSE2 lacks, so a body that works in them is not compiled for it. Without
/// optimisation wider vectors gain nothing, so only the tests have them.
macro_rules! on_level {
    ($level:expr, $simd:ident => $body:expr) => {
        $crate::simd::on_level!($level, floats: false, $simd => $body)
    };
    ($level:expr, floats: $floats:expr, $simd:ident => $body:expr) => {{
        let level: $crate::simd::Level = $level;
        #[cfg(target_arch = "x86_64")]
        {
            use fearless_simd::Simd;
            const IS_WIDER: bool = cfg!(any(test, not(unoptimised)));
            if const { IS_WIDER } && let Some($simd) = level.as_avx2() {
                $simd.vectorize(#[inline(always)] || $body)
            } else if const { IS_WIDER && !$floats } && let Some($simd) = level.as_sse4_2() {
                $simd.vectorize(#[inline(always)] || $body)
            } else {
                let $simd = level.as_sse2().expect("every x86-64 processor has SSE2");
                $simd.vectorize(#[inline(always)] || $body)
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        {
            fearless_simd::dispatch!(level, $simd => $body)
        }
    }};
}
pub(crate) use on_level;

/// Runs `$body` with the instructions of `$simd`, in a function of its own. Large bodies that are
/// inlined into one loop take minutes to compile, and crowd each other out of the registers.
macro_rules! outlined {
    ($simd:expr, $body:expr) => {
        $crate::simd::call_outlined(
            $simd,
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use outlined;

#[inline(never)]
pub(crate) fn call_outlined<S: fearless_simd::Simd, R>(simd: S, body: impl FnOnce() -> R) -> R {
    simd.vectorize(body)
}
