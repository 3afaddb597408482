//! Patterns as densities.

use hashlife::{Pattern, Rect, Resources};
use proptest::prelude::*;

use crate::{advanced, n, scene, seeded, soup};

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_pixel_is_the_share_of_its_cells_that_live(seed: u64, log2 in 0..7u32, x in -3..3i64, y in -3..3i64, width in 1..40usize) {
        let (pattern, side) = (soup(seed, 100, "Life", Resources::default()), 1i64 << log2);
        let (left, top, cells) = (x * side, y * side + 1, (width as u64) << log2);
        let mut expected = vec![0.0; width * width];
        for (x, y) in pattern.cells(10_000).unwrap() {
            let [column, row] = [x - left, y - top].map(|distance| distance.div_euclid(side) as usize);
            if column < width && row < width {
                expected[row * width + column] += 1.0 / (side * side) as f32;
            }
        }
        let view = Rect::new(left.into(), top.into(), cells.into(), cells.into());
        prop_assert_eq!(pattern.densities(&view, width, width, 0..width).unwrap(), expected);
    }

    #[test]
    fn bands_of_a_picture_add_up_to_the_whole(seed: u64, x in -40..40i64, cells in 1..200u64, side in 1..50usize, band in 1..9usize) {
        let pattern = soup(seed, 100, "Life", Resources::default());
        let view = Rect::new(x.into(), x.into(), cells.into(), cells.into());
        let rows = |top| pattern.densities(&view, side, side, top..side.min(top + band)).unwrap();
        prop_assert_eq!(Vec::from_iter((0..side).step_by(band).flat_map(rows)), pattern.densities(&view, side, side, 0..side).unwrap());
    }
}

#[test]
fn a_lone_glider_is_never_lost() {
    let far = advanced(&scene(&[("glider", 10, 10), ("block", 0, 0)]), &n("2^3000"));
    let pixels = far.densities(&far.bounding_box().unwrap(), 50, 50, 0..50).unwrap();
    assert!(pixels[0] > 0.0 && pixels[2499] > 0.0);
    assert!(pixels.iter().filter(|&&density| density > 0.0).count() <= 8);
}

#[test]
fn a_close_view_of_a_far_place_is_exact() {
    let far = advanced(&Pattern::builtin("glider").unwrap(), &n("2^3000"));
    assert_eq!(far.densities(&far.bounding_box().unwrap(), 3, 3, 0..3).unwrap(), [0., 1., 0., 0., 0., 1., 1., 1., 1.]);
}
