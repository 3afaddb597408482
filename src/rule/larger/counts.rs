//! The counts of neighbours that give a birth, or a survival.

use std::fmt;
use std::ops::RangeInclusive;

use num_integer::Integer;

/// Intervals in rising order, with a gap between each two.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts(Vec<RangeInclusive<i64>>);

impl FromIterator<RangeInclusive<i64>> for Counts {
    fn from_iter<I: IntoIterator<Item = RangeInclusive<i64>>>(intervals: I) -> Self {
        let mut intervals = Vec::from_iter(intervals.into_iter().filter(|interval| !interval.is_empty()));
        intervals.sort_unstable_by_key(|interval| *interval.start());
        intervals.dedup_by(|next, kept| {
            let touches = *next.start() <= kept.end() + 1;
            if touches {
                *kept = *kept.start()..=*kept.end().max(next.end());
            }
            touches
        });
        Self(intervals)
    }
}

impl Counts {
    pub fn intervals(&self) -> &[RangeInclusive<i64>] {
        &self.0
    }

    pub fn contains(&self, count: i64) -> bool {
        self.0.iter().any(|interval| interval.contains(&count))
    }

    pub fn shifted(&self, by: i64) -> Self {
        self.0.iter().map(|interval| interval.start() + by..=interval.end() + by).collect()
    }

    /// Each n of a span for which `base + factor * n` is one of these.
    pub(super) fn solved(&self, base: i64, factor: i64, span: &RangeInclusive<i64>) -> Self {
        if factor == 0 {
            return self.contains(base).then(|| span.clone()).into_iter().collect();
        }
        let solve = |interval: &RangeInclusive<i64>| {
            let (low, high) = (interval.start() - base, interval.end() - base);
            let (low, high) = if factor > 0 { (low, high) } else { (high, low) };
            Integer::div_ceil(&low, &factor).max(*span.start())..=Integer::div_floor(&high, &factor).min(*span.end())
        };
        self.0.iter().map(solve).collect()
    }

    /// The rest of a span that holds them all.
    pub(super) fn complement(&self, span: &RangeInclusive<i64>) -> Self {
        let starts = std::iter::once(*span.start()).chain(self.0.iter().map(|interval| interval.end() + 1));
        let ends = self.0.iter().map(|interval| interval.start() - 1).chain([*span.end()]);
        starts.zip(ends).map(|(start, end)| start..=end).collect()
    }
}

/// As HROT lists them: `2,5-7`.
impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |interval: &RangeInclusive<i64>| match (interval.start(), interval.end()) {
            (low, high) if low == high => low.to_string(),
            (low, high) => format!("{low}-{high}"),
        };
        f.write_str(&Vec::from_iter(self.0.iter().map(spell)).join(","))
    }
}
