//! A *wick* is what is left of a strand without its separate objects, where cells act on each other all along it.

use crate::objects::{Cell, ListRule, Object, Result, differing, sorted};

/// The longest period that is sought.
const LONGEST_PERIOD: i64 = 256;

#[derive(Clone, Copy)]
pub(super) struct Wick {
    /// The least time after which it is the same in the same place.
    pub period: Option<i64>,
}

/// One pitch of a strand, with enough around it for [`LONGEST_PERIOD`] generations.
pub(super) struct Piece<'a> {
    pub cells: Vec<Cell>,
    pub objects: &'a [Object],
    pub is_counted: &'a dyn Fn(Cell) -> bool,
}

impl Piece<'_> {
    fn objects_at(&self, time: i64) -> impl Iterator<Item = Cell> {
        self.objects.iter().flat_map(move |object| object.at(time))
    }

    fn counted(&self, cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
        sorted(cells.into_iter().filter(|&cell| (self.is_counted)(cell)))
    }

    fn without_objects(&self) -> Vec<Cell> {
        differing(&self.cells, &sorted(self.objects_at(0))).collect()
    }

    /// Whether the wick and each object go their own ways for `cycle` generations, after which the strand recurs.
    pub fn is_apart(&self, lists: &ListRule, cycle: i64) -> Result<bool> {
        if self.counted(self.objects_at(0)).is_empty() {
            return Ok(true);
        }
        let (mut whole, mut wick) = (self.cells.clone(), self.without_objects());
        for time in 0..cycle.min(LONGEST_PERIOD) {
            (whole, wick) = (lists.step(&whole, time)?, lists.step(&wick, time)?);
            if self.counted(whole.iter().copied())
                != self.counted(self.objects_at(time + 1).chain(wick.iter().copied()))
            {
                return Ok(false);
            }
        }
        Ok(cycle <= LONGEST_PERIOD)
    }

    pub fn wick_period(&self, lists: &ListRule) -> Result<Option<i64>> {
        let mut wick = self.without_objects();
        let first = self.counted(wick.iter().copied());
        for period in 1..=LONGEST_PERIOD {
            wick = lists.step(&wick, period - 1)?;
            if lists.can_recur_after(period) && self.counted(wick.iter().copied()) == first {
                return Ok(Some(period));
            }
        }
        Ok(None)
    }
}
