//! A hash of a tree's cells and their places, which is the same in every store.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use rustc_hash::FxHashMap;

use super::store::{Leaf, NodeId, Store};
use super::{Level, Tree, with_stack};

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

fn digest(store: &Store, memo: &mut FxHashMap<NodeId, u64>, node: NodeId, level: Level) -> u64 {
    if node.is_empty() || node.is_tag() {
        return hash(node);
    }
    if let Some(&known) = memo.get(&node) {
        return known;
    }
    let value = match node.is_leaf() {
        true => hash(std::array::from_fn::<_, { Leaf::SIDE }, _>(|y| store.leaf(node).row(y))),
        false => {
            hash(with_stack(level, || store.children(node).map(|child| digest(store, memo, child, level.below()))))
        }
    };
    memo.insert(node, value);
    value
}

impl Tree {
    pub fn digest(&self, store: &Store) -> u64 {
        digest(store, &mut FxHashMap::default(), self.node(), self.level)
    }
}
