//! Disjoint sets of small numbers.

#[derive(Clone)]
pub(super) struct Partition(Vec<u32>);

impl Partition {
    pub fn new(len: usize) -> Self {
        Self((0..len as u32).collect())
    }

    /// The least member of an item's set.
    pub fn find(&mut self, mut item: usize) -> usize {
        while self.0[item] as usize != item {
            self.0[item] = self.0[self.0[item] as usize];
            item = self.0[item] as usize;
        }
        item
    }

    pub fn join(&mut self, items: impl IntoIterator<Item = usize>) {
        items.into_iter().reduce(|a, b| {
            let (a, b) = (self.find(a), self.find(b));
            self.0[a.max(b)] = a.min(b) as u32;
            a.min(b)
        });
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
