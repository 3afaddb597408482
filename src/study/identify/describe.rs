//! Turns what a search has proved into the report.

use std::rc::Rc;

use num_traits::{One, ToPrimitive, Zero};

use super::analysis::{Analysis, Engine, Fraction, GrowthLaw, Kind, Searched};
use super::cycle::Return;
use super::emitter::{Conjecture, Emitter, PERIODS_SEEN};
use super::linear_growth::ProvedGrowth;
use super::strategies::Search;
use super::subject::Subject;
use super::torus;
use crate::base::{Natural, Rect};
use crate::objects::{Ash, Cell, Motion, Object, Objects, Obstacle, Orbit, Result, common_name, corners, named, tally};
use crate::tree::State;

impl Analysis {
    /// A value that is worth having and may be out of reach. If it is, its keys are listed as omitted.
    fn or_omit<T>(&mut self, keys: &[&'static str], value: Result<T>) -> Option<T> {
        value.inspect_err(|_| self.omitted.extend(keys)).ok()
    }

    fn set_growth(&mut self, (mean, by_phase): (Fraction, Vec<Fraction>)) {
        (self.growth, self.growth_law) = (Some(mean), GrowthLaw::new(1, by_phase));
    }

    fn set_lifespan(&mut self, subject: &Subject<'_>, onset: &State) {
        self.lifespan = Some(age(subject, onset));
        self.final_population = Some(Natural(subject.population(onset)));
    }
}

/// A whole pattern that recurs, with its least period. `objects` are its parts, if they are known.
pub(super) fn recurrent(
    subject: &mut Subject<'_>,
    found: &Return,
    onset: &State,
    objects: Option<&[Object]>,
) -> Analysis {
    let pre_period = &onset.generation - &subject.start.generation;
    let mut analysis = Analysis { proved: true, pre_period: Some(Natural(pre_period.clone())), ..Analysis::default() };
    let has_history = !pre_period.is_zero() || onset.tree.is_empty();
    if has_history {
        analysis.set_lifespan(subject, onset);
    }
    if onset.tree.is_empty() {
        return Analysis { kind: Kind::Dies, census: Some(Vec::new()), ..analysis };
    }
    analysis.motion = Some(Motion::new(found.period.clone(), found.shift.clone()));
    analysis.kind = match (found.shift.is_zero(), found.period.is_one()) {
        (true, true) => Kind::StillLife,
        (true, false) => Kind::Oscillator,
        (false, _) => Kind::Spaceship,
    };
    let objects = objects.map(|objects| count(subject, objects, false));
    // The orbit starts at the onset, whose parity may not be the start's.
    subject.lists.parity = subject.lists.compiled.parity(&onset.generation);
    subject.catalogue = Default::default();
    let whole = orbit(subject, found, onset).map(|orbit| Object { orbit: Rc::new(orbit), origin: Cell::default() });
    let whole = whole.as_ref().map_err(|&obstacle| obstacle);
    let on_plane = whole.and_then(|whole| check_is_object(subject, &whole.orbit).map(|()| whole));
    add_statistics(subject, &mut analysis, whole.map(|whole| &*whole.orbit));
    // A rule file has no separate objects, but lifelib gives a code to a whole pattern in it.
    let is_file = subject.rule.is_from_file() && subject.rule.grid().is_none();
    let coded = if is_file { whole } else { on_plane };
    analysis.apgcode = analysis.or_omit(&["apgcode"], coded.and_then(|whole| whole.orbit.apgcode(&subject.lists)));
    analysis.name = analysis.apgcode.as_deref().and_then(|apgcode| common_name(subject.rule, apgcode));
    analysis.modulus =
        analysis.or_omit(&["mod"], on_plane.map(|whole| whole.orbit.modulus(&subject.lists).unsigned_abs().into()));
    let census = objects.unwrap_or_else(|| {
        let objects = match on_plane {
            Err(_) if subject.rule.torus().is_some() => {
                torus::objects(subject, onset, found.period.to_i64().ok_or(Obstacle::TooLarge)?)?
            }
            whole => vec![whole?.clone()],
        };
        count(subject, &objects, false)
    });
    let splits = |census: &Vec<Objects>| census.len() > 1 || census.iter().any(|objects| !objects.count.0.is_one());
    analysis.census = analysis.or_omit(&["census"], census).filter(|census| has_history || splits(census));
    analysis
}

/// Objects are things of the plane. A pattern on a grid has them only if it runs the same there.
fn check_is_object(subject: &Subject<'_>, orbit: &Orbit) -> Result<()> {
    let is_object =
        subject.rule.has_objects() && (subject.rule.grid().is_none() || orbit.runs_under(&subject.lists)?);
    if is_object { Ok(()) } else { Err(Obstacle::NotApplicable) }
}

/// All the phases from the onset, unless they are too many to hold.
fn orbit(subject: &mut Subject<'_>, found: &Return, onset: &State) -> Result<Orbit> {
    let max_cells = subject.lists.max_cells;
    let period = found
        .period
        .to_usize()
        .filter(|&period| subject.population(onset) * period <= max_cells.into())
        .ok_or(Obstacle::TooLarge)?;
    let (mut state, mut phases, mut weight) = (onset.clone(), Vec::new(), 0);
    while phases.len() < period {
        let cells = subject.cells(&state)?;
        weight = Some(weight + cells.len()).filter(|&weight| weight <= max_cells).ok_or(Obstacle::TooLarge)?;
        phases.push(cells);
        state = subject.advance(&state, 1u8)?;
    }
    let shift = found.shift.x.to_i64().zip(found.shift.y.to_i64()).ok_or(Obstacle::TooLarge)?;
    Ok(Orbit { phases, shift: Cell::new(shift) })
}

fn add_statistics(subject: &Subject<'_>, analysis: &mut Analysis, orbit: Result<&Orbit>) {
    // Heat and volatility are defined for two states.
    let whole =
        orbit.and_then(|orbit| if subject.rule.has_many_states() { Err(Obstacle::NotApplicable) } else { Ok(orbit) });
    if analysis.kind == Kind::Oscillator {
        let volatilities = analysis.or_omit(&["volatility", "strict_volatility"], whole.map(Orbit::volatilities));
        (analysis.volatility, analysis.strict_volatility) = volatilities.unzip();
    }
    analysis.heat = analysis.or_omit(&["heat"], whole.map(Orbit::heat));
    let Some(orbit) = analysis.or_omit(&["min_population", "max_population", "envelope"], orbit) else {
        return;
    };
    let populations = orbit.phases.iter().map(|phase| Natural(phase.len().into()));
    (analysis.min_population, analysis.max_population) = (populations.clone().min(), populations.max());
    let (low, high) = corners(orbit.phases.iter().flatten());
    analysis.envelope = Some(Rect::from_edges(low.x, low.y, high.x + 1, high.y + 1).translated(&subject.origin));
}

/// The same with names, and the commonest first.
fn count(subject: &mut Subject<'_>, objects: &[Object], by_motion: bool) -> Result<Vec<Objects>> {
    let counts = tally(&subject.lists, &mut subject.catalogue, objects, by_motion)?;
    Ok(named(subject.rule, counts))
}

pub(super) fn stabilized(subject: &mut Subject<'_>, ash: &Ash) -> Analysis {
    let mut analysis = Analysis { kind: Kind::Stabilizes, proved: true, ..Analysis::default() };
    analysis.census = analysis.or_omit(&["census"], count(subject, &ash.objects, false));
    if let Some(onset) = analysis.or_omit(&["lifespan", "final_population"], ash.onset(subject)) {
        analysis.set_lifespan(subject, &onset);
    }
    analysis
}

pub(super) fn scattered() -> Analysis {
    let omitted = vec!["census", "lifespan", "final_population"];
    Analysis { kind: Kind::Stabilizes, proved: true, omitted, ..Analysis::default() }
}

pub(super) fn emitter(subject: &mut Subject<'_>, emitter: &Emitter) -> Analysis {
    let (kind, motion) = (emitter.kind(), emitter.motion());
    let mut analysis = Analysis { kind, proved: true, motion: Some(motion.clone()), ..Analysis::default() };
    analysis.set_growth(emitter.growth());
    let (batch, periods) = emitter.batch();
    analysis.emits = analysis.or_omit(&["emits"], count(subject, batch, true));
    analysis.emits.iter_mut().flatten().for_each(|objects| objects.count.0 /= periods);
    let emits = analysis.emits.clone();
    analysis.engines = vec![Engine { kind, motion, emits, is_fed: false, stretches_wick: false, wick_period: None }];
    analysis
}

pub(super) fn conjectured(subject: &Subject<'_>, search: &Search) -> Option<Analysis> {
    let Conjecture { motion, growth, time } = search.conjecture()?;
    let evidence = format!(
        "from generation {}, the population grew steadily, and the cells that change were the same, moved on, \
         for {PERIODS_SEEN} periods or more; the wake was not proved to be separate objects that stay clear",
        &subject.start.generation + time.unsigned_abs()
    );
    let analysis = Analysis {
        kind: Kind::Puffer,
        evidence: Some(evidence),
        motion: Some(motion.clone()),
        growth: Some(Fraction::new(*growth)),
        omitted: vec!["emits", "lifespan", "debris"],
        ..Analysis::default()
    };
    Some(with_outlook(analysis, search))
}

/// Adds when an emitter settled, and what it left besides its output.
pub(super) fn add_history(subject: &mut Subject<'_>, analysis: &mut Analysis, emitter: &Emitter) {
    let onset = emitter.onset(subject);
    let debris = onset.clone().and_then(|onset| emitter.all_debris(subject, &onset));
    set_history(subject, analysis, onset, debris);
}

fn set_history(subject: &mut Subject<'_>, analysis: &mut Analysis, onset: Result<State>, debris: Result<Vec<Object>>) {
    analysis.lifespan = analysis.or_omit(&["lifespan"], onset).map(|onset| age(subject, &onset));
    analysis.debris = analysis.or_omit(&["debris"], debris.and_then(|debris| count(subject, &debris, false)));
}

fn age(subject: &Subject<'_>, state: &State) -> Natural {
    Natural(&state.generation - &subject.start.generation)
}

pub(super) fn web(subject: &mut Subject<'_>, ProvedGrowth { engines, growth, web }: ProvedGrowth) -> Analysis {
    let Engine { kind, motion, emits, .. } = engines[0].clone();
    let mut analysis = Analysis { kind, proved: true, motion: Some(motion), emits, engines, ..Analysis::default() };
    if let Some(growth) = analysis.or_omit(&["growth"], growth) {
        analysis.set_growth(growth);
    }
    let onset = web.onset(subject);
    let debris = onset.clone().and_then(|onset| web.debris(subject, &onset));
    set_history(subject, &mut analysis, onset, debris);
    analysis
}

/// Adds what the survey has seen, where nothing is proved of the growth.
pub(super) fn with_outlook(analysis: Analysis, search: &Search) -> Analysis {
    let outlook = search.survey.outlook.clone();
    match analysis.proved && analysis.growth.is_some() {
        true => analysis,
        false => Analysis { growth_law: outlook.law, trend: outlook.trend, ..analysis },
    }
}

pub(super) fn unknown(subject: &Subject<'_>, search: &Search) -> Analysis {
    let (time, max_period) = search.steps.ruled_out;
    let searched = Searched {
        generation: Natural(&subject.start.generation + time.unsigned_abs()),
        max_period: max_period.unsigned_abs().into(),
        growth_exponent: search.survey.outlook.power.filter(|power| power.is_finite()),
        short_of_memory: search.short_of_memory,
    };
    let evidence = match search.emitters.rhythm {
        Some(lag) => {
            Some(format!("the population was gaining the same every {lag} generations, but no engine was proved"))
        }
        None if !subject.rule.has_objects() => {
            Some("in this rule of many states, only a recurrence of the whole pattern is sought".to_owned())
        }
        None if subject.rule.grid().is_some() => Some(
            "on a bounded grid, only a recurrence of the whole pattern is sought, or growth along an open axis"
                .to_owned(),
        ),
        None => search.outgrew_objects.then(|| {
            let cells = subject.lists.max_cells;
            format!("separate objects are sought only among at most {cells} cells, within 2^60 of each other")
        }),
    };
    // Where the growth is not linear, no engine or ash was missed.
    let evidence = evidence.filter(|_| !search.is_hopeless());
    with_outlook(Analysis { searched: Some(searched), evidence, ..Analysis::default() }, search)
}
