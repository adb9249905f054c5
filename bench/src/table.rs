//! Tables that read well in a terminal and are Markdown too, and the numbers in them.

use std::fmt;

pub struct Table(Vec<Vec<String>>);

impl Table {
    pub fn new<const N: usize>(
        header: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        Self::of_rows(header, rows.into_iter().map(Vec::from))
    }

    /// Each row is as long as the header.
    pub fn of_rows<'a>(
        header: impl IntoIterator<Item = &'a str>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        Self([header.into_iter().map(String::from).collect()].into_iter().chain(rows).collect())
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column: usize| self.0.iter().map(|row| row[column].chars().count()).max();
        let widths: Vec<_> = (0..self.0[0].len()).filter_map(width).collect();
        let rule = widths.iter().map(|&width| "-".repeat(width)).collect();
        for (i, row) in [&self.0[0], &rule].into_iter().chain(&self.0[1..]).enumerate() {
            f.write_str(if i == 0 { "|" } else { "\n|" })?;
            row.iter().zip(&widths).try_for_each(|(cell, width)| write!(f, " {cell:width$} |"))?;
        }
        Ok(())
    }
}

/// Three significant digits, or all of a larger whole number, with no zeros after the point.
pub fn figure(value: f64) -> String {
    if value == 0.0 || !value.is_finite() {
        return value.to_string();
    }
    let decimals = (2.0 - value.abs().log10().floor()).max(0.0) as usize;
    let text = format!("{value:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').into() }
}

/// 200k for 200,000. It never rounds.
pub fn count(count: u32) -> String {
    match count {
        1.. if count.is_multiple_of(1_000_000) => format!("{}M", count / 1_000_000),
        1.. if count.is_multiple_of(1000) => format!("{}k", count / 1000),
        _ => count.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short() {
        let figures = [0.0, 0.012345, 2.0, 9.999, 15.26, 100.0, 1234.5678].map(figure);
        assert_eq!(figures, ["0", "0.0123", "2", "10", "15.3", "100", "1235"]);
        assert_eq!([999, 1500, 200_000, 4_000_000].map(count), ["999", "1500", "200k", "4M"]);
    }

    #[test]
    fn columns_line_up() {
        let table = Table::new(["a", "bcd"], [["µs".into(), "1".into()]]);
        assert_eq!(table.to_string(), "| a  | bcd |\n| -- | --- |\n| µs | 1   |");
    }
}
