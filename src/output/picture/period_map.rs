//! An oscillator's cells in a colour for each period. It is drawn as a pattern that has a state for each.

use std::collections::BTreeMap;

use super::Theme;
use crate::base::Result;
use crate::base::digits::{counted, grouped};
use crate::pattern::Pattern;
use crate::rule::family::MAX_STATES;
use crate::rule::{Rgb, distinct_hue};
use crate::tree::store::Store;
use crate::tree::{Canvas, State};

/// For the longest periods. They are those of Masataka Okabe and Kei Ito, which the colour-blind can tell apart.
const COLOURS: [Rgb; 7] =
    [[0, 114, 178], [230, 159, 0], [0, 158, 115], [204, 121, 167], [86, 180, 233], [213, 94, 0], [240, 228, 66]];

pub(super) struct PeriodMap {
    pub pattern: Pattern,
    /// What each state from 1 up stands for.
    pub legend: Vec<String>,
}

impl PeriodMap {
    pub fn of(oscillator: &Pattern, theme: Theme) -> Result<Self> {
        let ((cells, origin), mut counts) = (oscillator.cell_periods()?, BTreeMap::<usize, usize>::new());
        cells.iter().for_each(|&(_, period)| *counts.entry(period).or_default() += 1);
        let periods = Vec::from_iter(counts.keys().copied().take(MAX_STATES - 1));
        let colour = |(&period, rank): (&usize, usize)| match period {
            1 => theme.live.0,
            _ => COLOURS.get(rank).copied().unwrap_or_else(|| distinct_hue(rank)),
        };
        let mut colours = Vec::from_iter(
            [theme.background.0].into_iter().chain(periods.iter().zip((0..periods.len()).rev()).map(colour)),
        );
        colours.resize(colours.len().max(3), theme.live.0);
        let state = |period: usize| periods.partition_point(|&other| other <= period) as u8;
        let mut store = Store::new(oscillator.space.resources())?;
        let tree = Canvas::of_states(
            &mut store,
            &origin,
            cells.iter().map(|&(cell, period)| (cell.parts().0, state(period))),
        )?;
        let generation = oscillator.state.generation.clone();
        let pattern = Pattern::new(store, State { tree, generation }, oscillator.rule().drawn_in(&colours))?;
        let entry = |period: &usize| match (period, counted(counts[period], "cell")) {
            (1, cells) => format!("stator, {cells}"),
            (_, cells) => format!("period {}, {cells}", grouped(period)),
        };
        Ok(Self { pattern: pattern.with_control(oscillator.control()), legend: periods.iter().map(entry).collect() })
    }
}
