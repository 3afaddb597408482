//! Proposes how a pattern divides into objects, by watching which cells act on which.
//! Nothing rests on the proposal being right: callers prove what they make of it.

use rustc_hash::FxHashSet;

use super::cell_list::{Cell, for_each_neighbourhood, sorted};
use super::list_rule::ListRule;
use super::long_range;
use super::object::{Catalogue, Object};
use super::obstacle::{Obstacle, Result};
use super::union_find::Partition;
use crate::rule::table::CENTRE;

impl Catalogue {
    /// What some cells are after `window` generations: the clusters that are objects with a period of at most
    /// `max_period`, and all the other cells.
    pub fn divide(
        &mut self,
        lists: &ListRule,
        cells: Vec<Cell>,
        window: i64,
        max_period: i64,
    ) -> Result<(Vec<Object>, Vec<Cell>)> {
        let (mut objects, mut rest) = (Vec::new(), Vec::new());
        for cluster in clusters(lists, cells, window)? {
            match self.recognise(lists, &cluster, max_period)? {
                Some(object) => objects.push(object),
                None => rest.extend(cluster),
            }
        }
        Ok((objects, rest))
    }

    /// The clusters of some sorted cells that are objects already, and the other cells.
    pub fn objects_among(&mut self, lists: &ListRule, cells: Vec<Cell>) -> Result<(Vec<Object>, Vec<Cell>)> {
        const WINDOW: i64 = 32;
        let later = match self.divide(lists, cells.clone(), WINDOW, 4 * WINDOW) {
            Err(Obstacle::TooLarge) => Vec::new(),
            divided => divided?.0,
        };
        let (mut rest, mut objects) = (FxHashSet::from_iter(cells), Vec::new());
        for object in later {
            if object.at(-WINDOW).all(|cell| rest.contains(&cell)) {
                object.at(-WINDOW).for_each(|cell| _ = rest.remove(&cell));
                objects.push(object.delayed(WINDOW));
            }
        }
        Ok((objects, sorted(rest)))
    }
}

/// Runs some cells for an even number of generations, and returns what they become, in groups that
/// did not affect each other on the way.
pub(crate) fn clusters(lists: &ListRule, mut cells: Vec<Cell>, generations: i64) -> Result<Vec<Vec<Cell>>> {
    if lists.has_long_range() {
        return long_range::clusters(lists, cells, generations);
    }
    // Each cell is labelled with one of its ancestors.
    let (mut families, mut labels) = (Partition::new(cells.len()), Vec::from_iter(0..cells.len()));
    let mut shares = Vec::new();
    for time in 0..generations {
        lists.control.check()?;
        let (table, room) = (lists.table(time), cells.len() + cells.len() / 4);
        let (mut next, mut next_labels) = (Vec::with_capacity(room), Vec::with_capacity(room));
        for_each_neighbourhood(&cells, |around| {
            if !lists.is_open(around.centre) {
                return;
            }
            let ((label, is_mixed), child) = (around.first_label(&labels), lists.next_cell(table, around));
            // Neighbours that keep a cell dead need each other, if some of them alone would bear it.
            // That means little until adjoining cells have been joined.
            let mut restrain = || {
                around.shares(|member| families.find(labels[member]), &mut shares);
                shares.iter().any(|&(_, bits)| table.get(bits))
            };
            if is_mixed && (child.is_some() || around.bits & CENTRE != 0 || (time >= 2 && restrain())) {
                families.join(around.members().map(|member| labels[member]));
            }
            if let Some(child) = child {
                next.push(child);
                next_labels.push(label);
            }
        });
        (cells, labels) = (next, next_labels.into_iter().map(|label| families.find(label)).collect());
        if cells.len() > lists.max_cells {
            return Err(Obstacle::TooLarge);
        }
    }
    Ok(families.groups(labels.into_iter().zip(cells)))
}
