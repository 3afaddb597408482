//! Fits a region of the plane to a picture.

use crate::base::{Integer, Natural, Rect};

/// A view, and the grid of samples that is taken of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub view: Rect,
    pub columns: usize,
    pub rows: usize,
    /// The pixels along a cell's side, if each sample is a cell. Otherwise each is a pixel.
    pub cell: Option<usize>,
}

/// The room for a picture, in square pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Room {
    pub width: usize,
    pub height: usize,
    /// Whether the picture must fill it, or may shrink to the region's shape.
    pub exact: bool,
    pub largest_cell: usize,
}

fn natural(n: usize) -> Natural {
    (n as u64).into()
}

/// `n * times / over`, rounded up.
fn scale(n: &Natural, times: &Natural, over: &Natural) -> Natural {
    (&(n * times) + over).checked_sub(&1.into()).and_then(|sum| sum.checked_div(over)).unwrap_or_default()
}

/// A rectangle at least as large, with the same centre.
fn around(region: &Rect, width: Natural, height: Natural) -> Rect {
    let back = |new: &Natural, old: Natural| {
        Integer::from(new.checked_sub(&old).and_then(|more| more.checked_div(&2.into())).unwrap_or_default())
    };
    Rect::new(&region.x() - &back(&width, region.width()), &region.y() - &back(&height, region.height()), width, height)
}

/// A bounding box with a little room around it.
pub(super) fn with_margin(bounds: Option<Rect>) -> Rect {
    let bounds = bounds.unwrap_or(Rect::new(0.into(), 0.into(), 1.into(), 1.into()));
    let margins = &scale(&bounds.width().max(bounds.height()), &1.into(), &50.into()) * &2.into();
    around(&bounds, &bounds.width() + &margins, &bounds.height() + &margins)
}

impl Layout {
    pub fn fit(region: &Rect, room: Room) -> Self {
        let small = |side: Natural, most: usize| side.to_u64().map(|side| side as usize).filter(|&side| side <= most);
        if let (Some(columns), Some(rows)) = (small(region.width(), room.width), small(region.height(), room.height)) {
            let cell = (room.width / columns).min(room.height / rows).min(room.largest_cell);
            let (columns, rows) =
                if room.exact { (room.width.div_ceil(cell), room.height.div_ceil(cell)) } else { (columns, rows) };
            return Self { view: around(region, natural(columns), natural(rows)), columns, rows, cell: Some(cell) };
        }
        // One side sets the scale, as a ratio of cells to pixels.
        let (width, height) = (natural(room.width), natural(room.height));
        let is_wide = &region.width() * &height >= &region.height() * &width;
        let (cells, pixels) = if is_wide { (region.width(), width) } else { (region.height(), height) };
        let samples = |side: Natural, most: usize| match room.exact {
            true => most,
            false => small(scale(&side, &pixels, &cells), most).unwrap_or(most).max(most.div_ceil(16)),
        };
        let (columns, rows) = (samples(region.width(), room.width), samples(region.height(), room.height));
        let view = around(region, scale(&natural(columns), &cells, &pixels), scale(&natural(rows), &cells, &pixels));
        Self { view, columns, rows, cell: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_view_holds_the_region_at_any_scale() {
        for (width, height) in [("3", "1"), ("800", "600"), ("801", "2"), ("5", "2^70"), ("2^4000", "3^2000")] {
            let region = Rect::new((-7).into(), 9.into(), width.parse().unwrap(), height.parse().unwrap());
            for exact in [false, true] {
                let layout = Layout::fit(&region, Room { width: 800, height: 600, exact, largest_cell: 24 });
                assert_eq!(layout.view.union(&region), layout.view);
                assert_eq!(layout.cell.is_some(), matches!(width, "3" | "800"));
                assert!(layout.columns <= 800 && layout.rows <= 600);
            }
        }
    }
}
