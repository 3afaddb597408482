//! The exact lifespan of a soup that settles: the first generation at which it equals its final objects, run backwards.
//!
//! That takes a search on the tree, so the grid first rules out nearly all of the soup's life. A final object is *sheltered*
//! if it stays in place and no ship of the backward run ever comes near it. If the soup matched at some time, each of
//! those would still be whole at the end of that stride. So there is no match while one of their cells is missing.

use super::known_islands::Placed;
use super::{Apgcode, Ending, GrowthCheck, NoProof, ORDINARY_POPULATION, STRIDE, SoupRunner, centring, fallback};
use crate::base::{Control, Stop};
use crate::objects::{Ash, Cell, Object, Track, cells_at, corners, meetings};

/// What a pattern becomes.
pub(crate) struct Settled {
    pub lifespan: i64,
    /// Its finest objects, measured as its own cells and times are.
    pub objects: Vec<(Object, Apgcode)>,
}

impl SoupRunner {
    /// That of a pattern which [settles](super::Fate::Settles) `by` some time. There is none if it is plainly less than
    /// `least`, or the ash is too large to trace back.
    pub fn lifespan(&mut self, cells: &[Cell], by: u64, least: u64) -> Result<Option<u64>, Stop> {
        if self.rule.grid().is_some() {
            return Ok(Some(by));
        }
        match self.lifespan_from_grid(cells, least as i64) {
            Ok(lifespan) => Ok(lifespan),
            Err(NoProof::Stopped(stop)) => Err(stop),
            Err(NoProof::NeedsFallback) => fallback::lifespan(&self.rule, cells, by as i64, &self.lists.control),
        }
    }

    fn lifespan_from_grid(&mut self, cells: &[Cell], least: i64) -> Result<Option<u64>, NoProof> {
        let Ending::Recurs { since, period } = self.run_in_grid(cells)? else { return Err(NoProof::NeedsFallback) };
        let (objects, _): (Vec<_>, Vec<_>) = self.final_objects(period)?.into_iter().unzip();
        // The soup is run twice more, since it is only known afterwards where to stop.
        let start = self.last_mismatch(cells, &self.sheltered_cells(&objects), since)?;
        let earlier = (least - 1).div_euclid(STRIDE) * STRIDE;
        if earlier >= start && self.cells_after(cells, earlier)? == cells_at(&objects, earlier) {
            return Ok(None);
        }
        let cells = self.cells_after(cells, start)?;
        let (corner, time) = (corners(&cells).0, since - start);
        let objects = Vec::from_iter(objects.iter().map(|object| object.mapped(|cell| cell - corner, -since)));
        let tracks = Vec::from_iter(objects.iter().map(|object| object.track(0)));
        let mut meetings = meetings(&self.lists, &tracks)?;
        meetings.retain(|meeting| tracks[meeting.pair[0]].velocity() != tracks[meeting.pair[1]].velocity());
        let ash = Ash { time, objects, tracks, meetings };
        let onset = fallback::study(&self.rule, &cells, &self.lists.control, |subject| {
            ash.onset(subject).map(|onset| subject.time(&onset))
        });
        Ok(onset.map_err(NoProof::Stopped)?.map(|onset| (start + onset).unsigned_abs()))
    }

    /// All that becomes of a pattern on the plane, if it settles in the grid within the budget, and its end is quick to trace.
    pub fn settle(&mut self, cells: &[Cell], control: &Control) -> Option<Settled> {
        /// The most cells to step on lists, in finding the lifespan.
        const MOST_WORK: usize = 1 << 15;
        self.lists.control = control.muted();
        self.load(cells).ok()?;
        let mut growth = GrowthCheck::new(1 + cells.len() / ORDINARY_POPULATION);
        growth.seeks_proof = false;
        let ending = self.run_to_ending(&mut growth);
        let Ok(Ending::Recurs { since, period }) = ending else { return None };
        let (objects, apgcodes): (Vec<_>, Vec<_>) = self.final_objects(period).ok()?.into_iter().unzip();
        let mut lifespan = self.last_mismatch(cells, &self.sheltered_cells(&objects), since).ok()?;
        let (mut present, mut work) = (self.cells_after(cells, lifespan).ok()?, 0);
        let population = |time: i64| objects.iter().map(|object| object.population(time)).sum::<usize>();
        while present.len() > population(lifespan) || present != cells_at(&objects, lifespan) {
            present = self.lists.step(&present, lifespan).ok()?;
            (lifespan, work) = (lifespan + 1, Some(work + present.len() + 1).filter(|&work| work < MOST_WORK)?);
        }
        let objects = objects.iter().map(|object| object.shifted(centring(cells) * -1)).zip(apgcodes).collect();
        Some(Settled { lifespan, objects })
    }

    /// Those of a grid that has been traced for its period, and its ships, measured from the grid's own corner and from time 0.
    fn final_objects(&mut self, period: i64) -> Result<Vec<(Object, Apgcode)>, NoProof> {
        let mut placed = Vec::from_iter(self.escaped.placed().cloned());
        let time = self.time;
        self.for_each_part(period, |periodic, corner| placed.push(Placed { periodic, corner, time }))?
            .ok_or(NoProof::NeedsFallback)?;
        Ok(placed.iter().flat_map(Placed::parts).map(|(object, apgcode)| (object, apgcode.clone())).collect())
    }

    /// The cells that those objects have at the end of every stride.
    fn sheltered_cells(&self, objects: &[Object]) -> Vec<Cell> {
        let (still, ships): (Vec<_>, Vec<_>) = objects.iter().partition(|object| !object.is_moving());
        let ships: Vec<Track> = ships.iter().map(|ship| ship.track(0).widened(STRIDE)).collect();
        let is_sheltered = |object: &&Object| {
            let track = object.track(0);
            STRIDE % object.orbit.period() == 0
                && ships.iter().all(|ship| ship.meeting(&track, self.lists.compiled.radius).is_none())
        };
        still.into_iter().filter(is_sheltered).flat_map(|object| object.at(0)).collect()
    }

    /// The last stride's end, up to which one of some cells has always been missing, or else 0.
    fn last_mismatch(&mut self, cells: &[Cell], sheltered: &[Cell], end: i64) -> Result<i64, NoProof> {
        self.load(cells)?;
        let mut missing = 0;
        while self.time < end {
            let is_missing = |&place: &usize| {
                !self.grid.has(sheltered[place]) && !self.escaped.may_have(sheltered[place], self.time)
            };
            match (missing..sheltered.len()).chain(0..missing).find(is_missing) {
                Some(place) => missing = place,
                None => break,
            }
            self.step()?;
        }
        Ok((self.time - STRIDE).max(0))
    }

    fn cells_after(&mut self, cells: &[Cell], time: i64) -> Result<Vec<Cell>, NoProof> {
        self.load(cells)?;
        (0..time / STRIDE).try_for_each(|_| self.step())?;
        Ok(self.cells(time))
    }
}
