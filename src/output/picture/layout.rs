//! Fits a region of the plane to a picture.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::base::Rect;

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

/// A rectangle at least as large, with the same centre.
fn around(region: &Rect, width: BigInt, height: BigInt) -> Rect {
    let left = &region.left - (&width - BigInt::from(region.width().0)) / 2u8;
    let top = &region.top - (&height - BigInt::from(region.height().0)) / 2u8;
    Rect { right: &left + width, bottom: &top + height, left, top }
}

/// A bounding box with a little room around it.
pub(super) fn with_margin(bounds: Option<Rect>) -> Rect {
    let bounds = bounds.unwrap_or(Rect::from_edges(0, 0, 1, 1));
    bounds.grown(&bounds.width().max(bounds.height()).0.div_ceil(&50u8.into()).into())
}

impl Layout {
    pub fn fit(region: &Rect, room: Room) -> Self {
        let (width, height) = (region.width().0, region.height().0);
        let small = |side: &BigUint, most: usize| side.to_usize().filter(|&side| side <= most);
        if let (Some(columns), Some(rows)) = (small(&width, room.width), small(&height, room.height)) {
            let cell = (room.width / columns).min(room.height / rows).min(room.largest_cell);
            let (columns, rows) =
                if room.exact { (room.width.div_ceil(cell), room.height.div_ceil(cell)) } else { (columns, rows) };
            return Self { view: around(region, columns.into(), rows.into()), columns, rows, cell: Some(cell) };
        }
        // One side sets the scale, as a ratio of cells to pixels.
        let is_wide = &width * room.height >= &height * room.width;
        let (cells, pixels) = if is_wide { (&width, room.width) } else { (&height, room.height) };
        let samples = |side: &BigUint, most: usize| match room.exact {
            true => most,
            false => small(&(side * pixels).div_ceil(cells), most).unwrap_or(most).max(most.div_ceil(16)),
        };
        let (columns, rows) = (samples(&width, room.width), samples(&height, room.height));
        let side = |samples: usize| BigInt::from((cells * samples).div_ceil(&pixels.into()));
        Self { view: around(region, side(columns), side(rows)), columns, rows, cell: None }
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
