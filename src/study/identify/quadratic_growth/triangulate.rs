//! Proposes triangles for a sketch: its strands first, and then the shortest segments that cross nothing.

use rustc_hash::FxHashSet;

use super::proof::{CORNERS, Triangulation};
use crate::study::identify::sketch::{Sketch, between, cross, do_cross, dot};

pub(super) fn triangulate(mut sketch: Sketch, radius: i64) -> Triangulation {
    let scale = i128::from(radius) * i128::from(sketch.denominator);
    sketch.joints.splice(..0, CORNERS.map(|corner| corner.map(|side| side * scale)));
    sketch.strands.iter_mut().flatten().for_each(|joint| *joint += CORNERS.len());
    let step = |[from, to]: [usize; 2]| between(sketch.joints[from], sketch.joints[to]);
    let mut pairs = Vec::from_iter((0..sketch.len()).flat_map(|to| (0..to).map(move |from| [from, to])));
    pairs.sort_by_cached_key(|&pair| (!sketch.strands.contains(&pair), dot(step(pair), step(pair))));
    let mut edges = Vec::new();
    for pair in pairs {
        if !edges.iter().any(|&edge| do_cross(sketch.ends(edge), sketch.ends(pair))) && !sketch.passes_joint(pair) {
            edges.push(pair);
        }
    }
    // An edge's triangle is the least that has it, and lies on its one side.
    let joined = FxHashSet::from_iter(edges.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]));
    let triangle = |&[a, b]: &[usize; 2]| {
        let thirds = (0..sketch.len()).filter(|&c| joined.contains(&[b, c]) && joined.contains(&[c, a]));
        let (_, c) = thirds.map(|c| (cross(step([a, b]), step([a, c])), c)).filter(|&(area, _)| area > 0).min()?;
        (a < b.min(c)).then_some([a, b, c])
    };
    let mut triangles = Vec::from_iter(joined.iter().filter_map(triangle));
    triangles.sort_unstable();
    Triangulation { sketch, triangles }
}
