//! Sets of soups' numbers.

use std::ops::Range;

/// Ranges in order, of which none is empty, and none touches another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Ranges(Vec<Range<u64>>);

impl Ranges {
    pub fn as_slice(&self) -> &[Range<u64>] {
        &self.0
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|range| range.end - range.start).sum()
    }

    pub fn insert(&mut self, new: Range<u64>) {
        if new.is_empty() {
            return;
        }
        let touched =
            self.0.partition_point(|old| old.end < new.start)..self.0.partition_point(|old| old.start <= new.end);
        let joined = self.0[touched.clone()].iter().fold(new, hull);
        self.0.splice(touched, [joined]);
    }

    pub fn remove(&mut self, number: u64) {
        let place = self.0.partition_point(|range| range.end <= number);
        if let Some(range) = self.0.get(place).filter(|range| range.contains(&number)) {
            let parts = [range.start..number, number + 1..range.end];
            self.0.splice(place..=place, parts.into_iter().filter(|part| !part.is_empty()));
        }
    }

    /// The parts of a range that are in the set.
    pub fn within(&self, range: &Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let from_its_start = &self.0[self.0.partition_point(|ours| ours.end <= range.start)..];
        let shared = from_its_start.iter().map(|ours| ours.start.max(range.start)..ours.end.min(range.end));
        shared.take_while(|part| !part.is_empty())
    }

    /// The parts of a range that are not.
    pub fn missing_from(&self, range: &Range<u64>) -> Vec<Range<u64>> {
        let starts = [range.start].into_iter().chain(self.within(range).map(|part| part.end));
        let ends = self.within(range).map(|part| part.start).chain([range.end]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect()
    }
}

/// The least range that holds both.
pub(crate) fn hull(a: Range<u64>, b: &Range<u64>) -> Range<u64> {
    match (a.is_empty(), b.is_empty()) {
        (_, true) => a,
        (true, false) => b.clone(),
        (false, false) => a.start.min(b.start)..a.end.max(b.end),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn any_three_ranges_behave_as_a_set() {
        let all = || (0..6).flat_map(|start| (0..7).map(move |end| start..end));
        for (a, b, c) in all()
            .flat_map(|a| all().map(move |b| (a.clone(), b)))
            .flat_map(|(a, b)| all().map(move |c| (a.clone(), b.clone(), c)))
        {
            let (mut ranges, set) = (Ranges::default(), BTreeSet::from_iter(a.clone().chain(b.clone())));
            [a, b].into_iter().for_each(|range| ranges.insert(range));
            assert!(ranges.0.iter().cloned().flatten().eq(set.iter().copied()));
            assert!(ranges.0.is_sorted_by(|first, second| first.end < second.start));
            assert_eq!(ranges.count(), set.len() as u64);
            assert!(ranges.within(&c).flatten().eq(c.clone().filter(|number| set.contains(number))));
            let mut fewer = ranges.clone();
            fewer.remove(c.start);
            assert!(fewer.0.into_iter().flatten().eq(set.iter().copied().filter(|&number| number != c.start)));
            assert!(ranges.missing_from(&c).into_iter().flatten().eq(c.filter(|number| !set.contains(number))));
        }
    }
}
