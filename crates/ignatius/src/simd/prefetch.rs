//! Asking for memory before it is needed.

use fearless_simd::Simd;

const CACHE_LINE: usize = 64;

/// Starts to fetch the `bytes` from `start` on. It is only a hint, so any address will do.
#[inline(always)]
pub(crate) fn prefetch<S: Simd>(simd: S, start: *const u8, bytes: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn line(sse2: Sse2, address: *const u8) {
                _mm_prefetch::<_MM_HINT_T1>(address.cast());
            }
        );
        for lines in 0..bytes.div_ceil(CACHE_LINE) {
            line(sse2, start.wrapping_add(lines * CACHE_LINE));
        }
        line(sse2, start.wrapping_add(bytes - 1));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, start, bytes, CACHE_LINE);
}
