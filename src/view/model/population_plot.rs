//! The population at the generations that were last shown.

use std::sync::Arc;

use serde::Serialize;

use crate::base::{Natural, ratio};

const MOST_POINTS: usize = 300;

#[derive(Debug)]
struct Point {
    generation: Natural,
    population: Natural,
}

/// In order of generation. Clones share their points.
#[derive(Clone, Debug, Default)]
pub(crate) struct PopulationLog(Vec<Arc<Point>>);

/// The least and the greatest of each measure, and each point as shares of the way between them.
#[derive(Serialize)]
pub(crate) struct Plot {
    generations: [Natural; 2],
    populations: [Natural; 2],
    points: Vec<[f32; 2]>,
}

impl PopulationLog {
    /// Any points from this generation on are replaced.
    pub fn record(&mut self, generation: Natural, population: Natural) {
        self.0.retain(|point| point.generation < generation);
        self.0.push(Arc::new(Point { generation, population }));
        self.0.drain(..self.0.len().saturating_sub(MOST_POINTS));
    }

    /// There is none until there are two points.
    pub fn plot(&self) -> Option<Plot> {
        let [first, .., last] = &self.0[..] else { return None };
        let counts = || self.0.iter().map(|point| &point.population);
        let generations = [first.generation.clone(), last.generation.clone()];
        let populations = [counts().min()?.clone(), counts().max()?.clone()];
        let share = |value: &Natural, [least, most]: &[Natural; 2]| match least == most {
            true => 0.5,
            false => ratio(&(&value.0 - &least.0), &(&most.0 - &least.0)) as f32,
        };
        let place =
            |point: &Arc<Point>| [share(&point.generation, &generations), share(&point.population, &populations)];
        Some(Plot { points: self.0.iter().map(place).collect(), generations, populations })
    }
}
