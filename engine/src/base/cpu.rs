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

/// Rounds down, and clamps to a little inside the range of the type. Unlike a cast, it vectorises.
#[inline(always)]
pub(crate) fn floor_to_int(number: f32) -> i32 {
    const LIMIT: f32 = 2_140_000_000.0;
    let number = if number > -LIMIT { number } else { -LIMIT };
    let number = if number < LIMIT { number } else { LIMIT };
    // SAFETY: it is in range. NaN failed the first comparison.
    let whole: i32 = unsafe { number.to_int_unchecked() };
    whole - i32::from(whole as f32 > number)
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

/// As [`prefetch`], and takes the line from any other core, so that a write does not wait again.
#[inline(always)]
pub(crate) fn prefetch_to_write<T>(address: *const T) {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    // SAFETY: as there. A processor that lacks the instruction takes it for no operation.
    unsafe {
        std::arch::asm!("prefetchw [{}]", in(reg) address, options(nostack, preserves_flags, readonly));
    }
    let _ = address;
}

/// Zeros that take memory only as they are written.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(len: usize) -> Vec<T> {
    let mut zeros = bytemuck::zeroed_vec(len);
    prefer_large_pages(&mut zeros);
    zeros
}

/// Asks for pages of 2 MB, since a pass that jumps about a large array spends more time on the
/// addresses of small pages than on the data.
pub(crate) fn prefer_large_pages<T>(memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const LARGE: usize = 2 << 20;
        let (start, size) = (memory.as_mut_ptr().cast::<u8>(), size_of_val(memory));
        let skipped = start.align_offset(LARGE);
        if let Some(length @ 1..) = size.checked_sub(skipped).map(|rest| rest / LARGE * LARGE) {
            // SAFETY: the range lies in the slice, and this advice leaves its contents alone.
            unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
        }
    }
    let _ = memory;
}

/// Fills a slice in order. When streaming, it writes straight to memory, which spares reading each
/// line first.
pub(crate) struct Streamer<'a, T> {
    rest: std::slice::IterMut<'a, T>,
    streaming: bool,
}

impl<'a, T: bytemuck::Pod> Streamer<'a, T> {
    #[inline(always)]
    pub fn new(slice: &'a mut [T], streaming: bool) -> Self {
        let fits = slice.as_ptr().addr().is_multiple_of(16) && size_of::<T>().is_multiple_of(16);
        let streaming = streaming && fits && cfg!(all(target_arch = "x86_64", not(miri)));
        Self { rest: slice.iter_mut(), streaming }
    }

    /// Does nothing past the end.
    #[inline(always)]
    pub fn push(&mut self, value: T) {
        let Some(place) = self.rest.next() else { return };
        if !self.streaming {
            return *place = value;
        }
        #[cfg(target_arch = "x86_64")]
        for i in 0..size_of::<T>() / 16 {
            use std::arch::x86_64::{__m128i, _mm_stream_si128};
            let (from, to) =
                ((&raw const value).cast::<__m128i>(), std::ptr::from_mut(place).cast::<__m128i>());
            // SAFETY: both are whole blocks of plain data, and the place is aligned. Nothing can
            // read it before `drop` has made the write visible.
            unsafe { _mm_stream_si128(to.add(i), from.add(i).read_unaligned()) };
        }
    }
}

impl<T> Drop for Streamer<'_, T> {
    fn drop(&mut self) {
        #[cfg(target_arch = "x86_64")]
        if self.streaming {
            // SAFETY: every x86-64 processor has the instruction.
            unsafe { std::arch::x86_64::_mm_sfence() };
        }
    }
}

/// The first `len` items of a buffer that only grows. Growing loses its contents, and takes memory
/// only as it is written.
pub(crate) fn retained<T: bytemuck::Pod>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        *buffer = Vec::new();
        *buffer = zeroed(len.next_power_of_two());
    }
    &mut buffer[..len]
}
