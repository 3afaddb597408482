//! Grids with joined edges, as patterns on the unbounded plane.
//!
//! Copies of a torus tile the plane. So do copies of a Klein bottle, a cross-surface or a sphere,
//! some of them mirrored or turned. With a margin of copies as wide as light goes in n generations,
//! the grid evolves for those as its topology demands, provided that the rule cannot tell a copy from the
//! original. Where it can, one generation's margin is still the grid's definition, which serves
//! for patterns too large for [tiles](crate::engine::flat::tiles).

use num_bigint::{BigInt, BigUint};

use crate::base::{Offset, Rect, Stop};
use crate::engine::kernel::MAX_GENERATIONS;
use crate::rule::Rule;
use crate::rule::grid::{Grid, Image, Topology};
use crate::tree::Tree;
use crate::tree::store::Store;

/// The longest jump worth making, or `None` where tiling costs nothing at any size.
///
/// Copies that are not aligned with the quadtree share no nodes, so a wider margin than this costs
/// more than the longer jump saves.
pub(crate) fn longest_jump(grid: &Grid, rule: &Rule) -> Option<BigUint> {
    let is_alike =
        |image: Image| rule.is_preserved_by(image.symmetry) && rule.allows_shift(&Offset::new(image.x, image.y));
    let rule_is_blind = grid.images(1).all(is_alike);
    let sides = || [grid.width, grid.height].into_iter().filter(|&side| side != 0).map(i64::unsigned_abs);
    if grid.topology == (Topology::Torus { shift_x: 0, shift_y: 0 })
        && rule_is_blind
        && sides().all(u64::is_power_of_two)
    {
        return None;
    }
    let quarter = (sides().min().unwrap_or(1) / 4).next_power_of_two().max(MAX_GENERATIONS.into());
    let generations = (quarter / rule.radius().unsigned_abs().next_power_of_two()).max(1);
    Some(if rule_is_blind { generations } else { 1 }.into())
}

/// The grid's cells, with copies all round to at least `margin` cells.
pub(crate) fn unfold(store: &mut Store, tree: &Tree, grid: &Grid, margin: &BigUint) -> Result<Tree, Stop> {
    let margin = BigInt::from(margin.clone());
    let Rect { left, top, right, bottom } = tree.extent(grid, &margin);
    let wanted = Rect { left: &left - &margin, top: &top - &margin, right: right + &margin, bottom: bottom + &margin };
    if grid.topology == (Topology::Torus { shift_x: 0, shift_y: 0 }) {
        let across = repeat(store, tree, Offset::new(grid.width, 0), &margin, &wanted)?;
        return repeat(store, &across, Offset::new(0, grid.height), &margin, &wanted);
    }
    // Other grids are finite, and their margins are no more than their stride.
    let (margin, corner) = (i64::try_from(margin).unwrap_or(i64::MAX), Offset::new(left, top));
    let mut unfolded = tree.clone();
    for Image { x, y, symmetry } in grid.images(margin) {
        // The part of the copy that is wanted, in cells from the copy's top-left corner.
        let (columns, rows) = (visible(x, grid.width, margin), visible(y, grid.height, margin));
        if columns.0 >= columns.1 || rows.0 >= rows.1 {
            continue;
        }
        let unflip = |(start, end): (i64, i64), flip: bool, size: i64| {
            if flip { (size - end, size - start) } else { (start, end) }
        };
        let (along, along_other) =
            (unflip(columns, symmetry.flip_x, grid.width), unflip(rows, symmetry.flip_y, grid.height));
        let (source_x, source_y) = if symmetry.transpose { (along_other, along) } else { (along, along_other) };
        let source = Rect::from_edges(
            &corner.x + source_x.0,
            &corner.y + source_y.0,
            &corner.x + source_x.1,
            &corner.y + source_y.1,
        );
        let strip = tree.cropped(store, &source)?;
        if !strip.is_empty() {
            let target = Offset::new(&corner.x + x + columns.0, &corner.y + y + rows.0);
            let strip = strip.transformed(store, symmetry, &source, &target)?;
            unfolded = unfolded.union(store, &strip)?;
        }
    }
    Ok(unfolded)
}

/// The cells of a copy that starts at `start`, along one axis, that lie in the grid or its margin.
fn visible(start: i64, size: i64, margin: i64) -> (i64, i64) {
    ((-margin - start).max(0), (size + margin - start).min(size))
}

/// Copies a tree both ways along one axis, tripling it each time, until it reaches `margin` further.
fn repeat(store: &mut Store, tree: &Tree, mut period: Offset, margin: &BigInt, wanted: &Rect) -> Result<Tree, Stop> {
    let (mut tiled, mut reached) = (tree.clone(), BigInt::ZERO);
    while !period.is_zero() && reached < *margin {
        let middle = tiled.clone();
        for shift in [period.clone(), Offset::default().minus(&period)] {
            let copy =
                middle.cropped(store, &wanted.translated(&Offset::default().minus(&shift)))?.shifted(store, &shift)?;
            tiled = tiled.union(store, &copy)?;
        }
        reached += &period.x + &period.y;
        period = Offset::new(period.x * 3, period.y * 3);
    }
    Ok(tiled)
}
