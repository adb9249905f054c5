//! Hints to the processor. None of them changes a result.
#![allow(unsafe_code)]

/// Runs a loop with the widest vector instructions that this processor has, so that no game needs
/// `target-cpu`. Only code that is inlined into `job` gains.
#[inline(always)]
pub(crate) fn vectorized<R>(job: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn wide<R>(job: impl FnOnce() -> R) -> R {
            job()
        }
        use std::arch::is_x86_feature_detected as has;
        if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
            // SAFETY: the processor has the features, as was just checked.
            return unsafe { wide(job) };
        }
    }
    job()
}

/// Starts loading the cache line at an address.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    let _ = address;
}
