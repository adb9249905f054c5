//! The types that can be tweened.

use crate::{Color, Rect, Vec2};

/// A value that a [`Tween`](crate::Tween) can change. A game may implement it for its own types.
pub trait Tweenable: Copy + Send + Sync + 'static {
    /// The value a `fraction` of the way to `end`. An easing that overshoots asks for fractions
    /// outside 0 to 1.
    #[must_use]
    fn part_way(self, end: Self, fraction: f32) -> Self;
}

impl Tweenable for f64 {
    fn part_way(self, end: Self, fraction: f32) -> Self {
        // Unlike `a * (1 - t) + b * t`, this is monotonic, and constant where the ends are equal.
        self + (end - self) * f64::from(fraction)
    }
}

impl Tweenable for f32 {
    fn part_way(self, end: Self, fraction: f32) -> Self {
        f64::from(self).part_way(end.into(), fraction) as f32
    }
}

macro_rules! rounded {
    ($($integer:ty),*) => {$(
        impl Tweenable for $integer {
            fn part_way(self, end: Self, fraction: f32) -> Self {
                (self as f64).part_way(end as f64, fraction).round() as Self
            }
        }
    )*};
}

rounded!(i8, u8, i16, u16, i32, u32, i64, u64, isize, usize);

impl<T: Tweenable, const N: usize> Tweenable for [T; N] {
    fn part_way(self, end: Self, fraction: f32) -> Self {
        std::array::from_fn(|i| self[i].part_way(end[i], fraction))
    }
}

impl Tweenable for Vec2 {
    fn part_way(self, end: Self, fraction: f32) -> Self {
        self.to_array().part_way(end.to_array(), fraction).into()
    }
}

impl Tweenable for Rect {
    fn part_way(self, end: Self, fraction: f32) -> Self {
        let [min, max] = [self.min, self.max].part_way([end.min, end.max], fraction);
        Self { min, max }
    }
}

impl Tweenable for Color {
    fn part_way(self, end: Self, fraction: f32) -> Self {
        self.lerp(end, fraction)
    }
}
