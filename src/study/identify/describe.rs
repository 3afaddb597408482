//! Turns what a search has proved into the report.

use std::rc::Rc;

use num_traits::ToPrimitive;

use super::analysis::{Analysis, Engine, Fraction, GrowthLaw, Kind, Searched};
use super::cycle::Return;
use super::emitter::{self, Conjecture, Emitter, PERIODS_SEEN};
use super::formula::MOST_PHASES;
use super::linear_growth::ProvedGrowth;
use super::quadratic_growth::ProvedAreas;
use super::strategies::Search;
use super::subject::Subject;
use super::torus;
use crate::base::Natural;
use crate::objects::{Ash, Cell, Motion, Object, Objects, Obstacle, Orbit, Result, named, tally};
use crate::tree::State;

impl Analysis {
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
    let motion = (!onset.tree.is_empty()).then(|| Motion::new(found.period.clone(), found.shift.clone()));
    let mut analysis = Analysis::of_recurrence(age(subject, onset).0, subject.population(onset), motion);
    if analysis.kind == Kind::Dies {
        return analysis;
    }
    let objects = objects.map(|objects| count(subject, objects, false));
    // The orbit starts at the onset, whose parity may not be the start's.
    subject.lists.parity = subject.lists.compiled.parity(&onset.generation);
    subject.catalogue = Default::default();
    let period = found.period.to_usize().ok_or(Obstacle::TooLarge);
    let whole = period.and_then(|period| subject.orbit(onset, period, &found.shift));
    let whole = whole.map(|orbit| Object { orbit: Rc::new(orbit), origin: Cell::default() });
    let whole = whole.as_ref().map_err(|&obstacle| obstacle);
    let on_plane = whole.and_then(|whole| check_is_object(subject, &whole.orbit).map(|()| whole));
    let [orbit, orbit_on_plane] = [whole, on_plane].map(|whole| whole.map(|whole| &*whole.orbit));
    analysis.add_infobox((subject.rule, &subject.lists, &subject.origin), orbit, orbit_on_plane);
    let census = objects.unwrap_or_else(|| {
        let objects = match on_plane {
            Err(_) if subject.rule.torus().is_some() => {
                torus::objects(subject, onset, found.period.to_i64().ok_or(Obstacle::TooLarge)?)?
            }
            whole => vec![whole?.clone()],
        };
        count(subject, &objects, false)
    });
    analysis.add_census(census);
    analysis
}

/// Objects are things of the plane. A pattern on a grid has them only if it runs the same there.
fn check_is_object(subject: &Subject<'_>, orbit: &Orbit) -> Result<()> {
    let is_object =
        subject.rule.has_objects() && (subject.rule.grid().is_none() || orbit.runs_under(&subject.lists)?);
    if is_object { Ok(()) } else { Err(Obstacle::NotApplicable) }
}

/// The finest parts of some objects, with their names, and the commonest first.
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
    analysis.population_formula = analysis.or_omit(&["population_formula"], emitter.formula(subject));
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
    // The proof of one small engine holds from a far earlier time, and the answer should not depend on which came first.
    let is_brief =
        matches!(&analysis.engines[..], [one] if !one.stretches_wick && one.motion.period.0 <= MOST_PHASES.into());
    let formula = match is_brief && subject.rule.grid().is_none() {
        true => emitter::prove_small(subject),
        false => Ok(None),
    };
    let formula = formula.and_then(|emitter| match emitter {
        Some(emitter) => emitter.formula(subject),
        None => web.formula(subject),
    });
    analysis.population_formula = analysis.or_omit(&["population_formula"], formula);
    analysis
}

pub(super) fn areas(subject: &mut Subject<'_>, mut areas: ProvedAreas) -> Analysis {
    let mut analysis = Analysis { kind: Kind::Quadratic, proved: true, ..Analysis::default() };
    analysis.corners = analysis.or_omit(&["corners"], areas.corners(subject)).unwrap_or_default();
    analysis.filling = analysis.or_omit(&["filling"], areas.filling(subject));
    let periods = areas.reduce(subject);
    let law = periods.clone().and_then(|periods| areas.law(subject, &periods));
    analysis.growth_law = analysis.or_omit(&["by_phase"], law).or_else(|| areas.first_limit());
    analysis.population_formula =
        analysis.or_omit(&["population_formula"], periods.and_then(|_| areas.formula(subject)));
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
