//! Order statistics.

/// The value that a `fraction` of the samples do not exceed. There is at least one.
pub fn quantile(samples: impl IntoIterator<Item = f64>, fraction: f64) -> f64 {
    let mut samples: Vec<_> = samples.into_iter().collect();
    samples.sort_by(f64::total_cmp);
    samples[((samples.len() as f64 * fraction).ceil() as usize).clamp(1, samples.len()) - 1]
}

pub fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    quantile(samples, 0.5)
}

#[cfg(test)]
mod tests {
    #[test]
    fn quantiles_are_by_nearest_rank() {
        let samples = || (1..=200).rev().map(f64::from);
        assert_eq!(
            [0.0, 0.5, 0.99, 1.0].map(|at| super::quantile(samples(), at)),
            [1.0, 100.0, 198.0, 200.0]
        );
    }
}
