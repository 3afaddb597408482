//! Disjoint sets of small numbers.

use union_find::{QuickUnionUf, Union, UnionFind, UnionResult};

/// Makes the least member of a set its root.
#[derive(Clone)]
struct Least(u32);

impl Union for Least {
    fn union(left: Self, right: Self) -> UnionResult<Self> {
        if left.0 < right.0 { UnionResult::Left(left) } else { UnionResult::Right(right) }
    }
}

#[derive(Clone)]
pub(crate) struct Partition(QuickUnionUf<Least>);

impl Partition {
    pub fn new(len: usize) -> Self {
        Self((0..len as u32).map(Least).collect())
    }

    /// The least member of an item's set.
    pub fn find(&mut self, item: usize) -> usize {
        self.0.find(item)
    }

    pub fn join(&mut self, items: impl IntoIterator<Item = usize>) {
        let mut items = items.into_iter();
        let Some(first) = items.next() else { return };
        items.for_each(|item| _ = self.0.union(first, item));
    }

    /// Groups values by the sets of their items, and keeps their order within each group.
    pub fn groups<T>(&mut self, values: impl IntoIterator<Item = (usize, T)>) -> Vec<Vec<T>> {
        let (mut groups, mut places) = (Vec::new(), rustc_hash::FxHashMap::default());
        for (item, value) in values {
            let place = *places.entry(self.find(item)).or_insert(groups.len());
            if place == groups.len() {
                groups.push(Vec::new());
            }
            groups[place].push(value);
        }
        groups
    }
}
