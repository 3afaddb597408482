//! The neighbourhoods of Larger than Life, as a weight for each offset from a cell.

use std::sync::Arc;

use crate::rule::Tiling;

/// A named shape of this range has the symmetries of any larger one, and is best summed in the same way.
const TYPICAL_RANGE: i64 = 24;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Moore,
    VonNeumann,
    Circular,
    Euclidean,
    Checkerboard,
    AlignedCheckerboard,
    Cross,
    Saltire,
    Star,
    Hash,
    Hexagonal,
    Asterisk,
    Tripod,
    Triangular,
    Gaussian,
    /// The weights of a whole square, in reading order.
    Listed(Arc<[i8]>, Tiling),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Neighbourhood {
    pub shape: Shape,
    pub range: i64,
}

impl Neighbourhood {
    pub fn tiling(&self) -> Tiling {
        match self.shape {
            Shape::Hexagonal | Shape::Asterisk | Shape::Tripod => Tiling::Hexagonal,
            Shape::Triangular => Tiling::Triangular,
            Shape::Listed(_, tiling) => tiling,
            _ => Tiling::Square,
        }
    }

    pub fn is_triangular(&self) -> bool {
        self.tiling() == Tiling::Triangular
    }

    /// How far it reaches across, and how far down. Triangles lie two to a unit across.
    pub fn extent(&self) -> (i64, i64) {
        (if self.shape == Shape::Triangular { 2 * self.range } else { self.range }, self.range)
    }

    /// The cell itself has the weight that the shape's outline gives it. A notation that counts it otherwise shifts the
    /// counts that let it survive.
    pub fn weight(&self, dx: i64, dy: i64) -> i64 {
        let (range, across, down) = (self.range, dx.abs(), dy.abs());
        if across > self.extent().0 || down > range {
            return 0;
        }
        i64::from(match &self.shape {
            Shape::Moore => true,
            Shape::VonNeumann => across + down <= range,
            Shape::Circular => dx * dx + dy * dy <= range * (range + 1),
            Shape::Euclidean => dx * dx + dy * dy <= range * range,
            Shape::Checkerboard => (across + down) % 2 == 1,
            Shape::AlignedCheckerboard => (across + down) % 2 == 0,
            Shape::Cross => dx == 0 || dy == 0,
            Shape::Saltire => across == down,
            Shape::Star => dx == 0 || dy == 0 || across == down,
            Shape::Hash => across == 1 || down == 1,
            Shape::Hexagonal => (dx - dy).abs() <= range,
            Shape::Asterisk => dx == 0 || dy == 0 || dx == dy,
            Shape::Tripod => (dx == 0 && dy < 0) || (dy == 0 && dx < 0) || (dx == dy && dx >= 0),
            Shape::Triangular => across + down <= 2 * range + i64::from(dy < 0),
            Shape::Gaussian => return (range + 1 - across) * (range + 1 - down),
            Shape::Listed(weights, _) => return weights[((dy + range) * (2 * range + 1) + dx + range) as usize].into(),
        })
    }

    /// The offsets whose weights are not 0, with those.
    pub fn weights(&self) -> impl Iterator<Item = ((i64, i64), i64)> {
        let (across, down) = self.extent();
        let offsets = (-down..down + 1).flat_map(move |dy| (-across..across + 1).map(move |dx| (dx, dy)));
        offsets.map(|(dx, dy)| ((dx, dy), self.weight(dx, dy))).filter(|&(_, weight)| weight != 0)
    }

    /// The same shape at a range that is quick to go through.
    pub(super) fn typical(&self) -> Self {
        let range = if matches!(self.shape, Shape::Listed(..)) { self.range } else { self.range.min(TYPICAL_RANGE) };
        Self { range, ..self.clone() }
    }

    /// Whether a rotation or reflection about a cell leaves the rule as it is. On a triangular grid, only the mirror that
    /// keeps each row can.
    pub fn is_preserved_by(&self, map: impl Fn(i64, i64) -> (i64, i64)) -> bool {
        let typical = self.typical();
        let keeps_weight = |((dx, dy), weight): ((i64, i64), i64)| {
            let (x, y) = map(dx, dy);
            typical.weight(x, y) == weight
        };
        (!self.is_triangular() || map(0, 1) == (0, 1)) && typical.weights().all(keeps_weight)
    }
}
