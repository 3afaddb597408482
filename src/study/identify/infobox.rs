//! What a report says of a pattern that recurs, from all its phases.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::analysis::{Analysis, Kind};
use crate::base::{Natural, Offset, Rect};
use crate::objects::{ListRule, Motion, Objects, Obstacle, Orbit, Result, common_name, corners};
use crate::rule::{Rule, Tiling};

impl Analysis {
    /// A value that is worth having and may be out of reach. If it is, its keys are listed as omitted.
    pub(super) fn or_omit<T>(&mut self, keys: &[&'static str], value: Result<T>) -> Option<T> {
        value.inspect_err(|_| self.omitted.extend(keys)).ok()
    }

    /// That of a pattern which has some population when it starts to recur. One that dies has no motion.
    pub(crate) fn of_recurrence(pre_period: BigUint, population: BigUint, motion: Option<Motion>) -> Self {
        let kind = match &motion {
            None => Kind::Dies,
            Some(motion) if motion.speed().is_some() => Kind::Spaceship,
            Some(motion) if motion.period.0.is_one() => Kind::StillLife,
            Some(_) => Kind::Oscillator,
        };
        let has_history = !pre_period.is_zero() || kind == Kind::Dies;
        Self {
            kind,
            proved: true,
            motion,
            lifespan: has_history.then(|| Natural(pre_period.clone())),
            final_population: has_history.then_some(Natural(population)),
            pre_period: Some(Natural(pre_period)),
            census: (kind == Kind::Dies).then(Vec::new),
            ..Self::default()
        }
    }

    /// A pattern that is one object from the start has no census.
    pub(crate) fn add_census(&mut self, census: Result<Vec<Objects>>) {
        let splits = |census: &Vec<Objects>| census.len() > 1 || census.iter().any(|objects| !objects.count.0.is_one());
        self.census = self.or_omit(&["census"], census).filter(|census| self.lifespan.is_some() || splits(census));
    }

    /// Adds all that follows from the phases, whose cells are measured from `origin`. `on_plane` is the same orbit, if it is an object.
    pub(crate) fn add_infobox(
        &mut self,
        (rule, lists, origin): (&Rule, &ListRule, &Offset),
        orbit: Result<&Orbit>,
        on_plane: Result<&Orbit>,
    ) {
        // Heat and volatility are defined for two states.
        self.add_activity(
            orbit.and_then(|orbit| if rule.has_many_states() { Err(Obstacle::NotApplicable) } else { Ok(orbit) }),
        );
        if let Some(orbit) = self.or_omit(&["min_population", "max_population", "envelope"], orbit) {
            let populations = orbit.phases.iter().map(Vec::len);
            let [least, most] =
                [populations.clone().min(), populations.max()].map(|cells| cells.map(|cells| Natural(cells.into())));
            (self.min_population, self.max_population) = (least, most);
            let (low, high) = corners(orbit.phases.iter().flatten());
            self.envelope = Some(Rect::from_edges(low.x, low.y, high.x + 1, high.y + 1).translated(origin));
        }
        // A rule file has no separate objects, but lifelib gives a code to a whole pattern in it.
        let coded = if rule.is_from_file() && rule.grid().is_none() { orbit } else { on_plane };
        self.apgcode = self.or_omit(&["apgcode"], coded.and_then(|orbit| orbit.apgcode(lists)));
        self.name = self.apgcode.as_deref().and_then(|apgcode| common_name(rule, apgcode));
        self.modulus = self.or_omit(&["mod"], on_plane.map(|orbit| orbit.modulus(lists).unsigned_abs().into()));
        if rule.tiling() == Tiling::Square {
            self.symmetry = self.or_omit(&["symmetry"], orbit.map(|orbit| orbit.symmetry(lists))).flatten();
        }
        match on_plane {
            Ok(orbit) => (self.min_rule, self.max_rule) = orbit.rule_range(rule, lists).map(Into::into).unzip(),
            Err(_) if rule.isotropic_range(|_| true).is_some() => self.omitted.extend(["min_rule", "max_rule"]),
            Err(_) => {}
        }
    }

    fn add_activity(&mut self, orbit: Result<&Orbit>) {
        const KEYS: [&str; 6] = ["volatility", "strict_volatility", "stator", "rotor", "temperature", "cell_periods"];
        let oscillator = (self.kind == Kind::Oscillator).then(|| self.or_omit(&KEYS, orbit)).flatten();
        self.heat = self.or_omit(&["heat"], orbit.map(Orbit::heat));
        let Some(orbit) = oscillator else { return };
        let (cells, mut counts) = (orbit.cell_periods(), BTreeMap::<u64, u64>::new());
        cells.iter().for_each(|&(_, period)| *counts.entry(period as u64).or_default() += 1);
        let with_period = |period: i64| counts.get(&period.unsigned_abs()).copied().unwrap_or(0);
        let (stator, rotor) = (with_period(1), cells.len() as u64 - with_period(1));
        self.volatility = Some(rotor as f64 / cells.len() as f64);
        self.strict_volatility = Some(with_period(orbit.period()) as f64 / cells.len() as f64);
        (self.stator, self.rotor) = (Some(stator.into()), Some(rotor.into()));
        self.temperature = self.heat.filter(|_| rotor > 0).map(|heat| heat / rotor as f64);
        self.cell_periods = Some(counts.into_iter().collect());
    }
}
