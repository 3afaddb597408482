//! What only the inside can test.

use super::*;
use crate::objects::all_names;
use crate::pattern::Pattern;
use crate::pattern::universe::Universe;
use crate::tree::State;

#[test]
fn colliding_fingerprints_prove_nothing() {
    // Every phase of a glider has five cells in a 3×3 box, so here they all look alike.
    for (text, period, pre_period) in [("bo$2bo$3o!", 4, 0), ("3o!", 2, 0), ("3o$bo!", 2, 9)] {
        let analysis = Subject::with(&text.parse().unwrap(), |subject| {
            let (mut steps, mut sightings) = (recurrence::BabyGiantSteps::new(&subject.start), Sightings::colliding());
            let found =
                std::iter::repeat_with(|| steps.sample(subject, &mut sightings).unwrap()).flatten().next().unwrap();
            assert_eq!(&found.period % period as u32, 0u8.into(), "{text}");
            identify(subject, Sightings::colliding(), &Control::new())
        });
        assert_eq!((analysis.motion.unwrap().period, analysis.pre_period), (period.into(), Some(pre_period.into())));
    }
}

#[test]
fn every_named_apgcode_is_canonical() {
    for (code, name) in all_names().filter(|(code, _)| code.starts_with('x')) {
        let mut universe = Universe::new(Pattern::from_apgcode(code, &Default::default()).unwrap());
        let analysis = universe.identify(&Control::new()).unwrap();
        assert_eq!((analysis.apgcode.as_deref(), analysis.name, analysis.census), (Some(code), Some(name), None));
    }
}

#[test]
fn a_recipe_that_comes_back_gives_its_period() {
    const PERIOD: u64 = 1_234_567;
    let (glider, oncoming) = ([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)], [(0, 0), (1, 0), (2, 0), (0, 1), (1, 2)]);
    let places = (0..200).map(|count: i64| 40 * count + count * count % 211 / 10);
    let on_lanes =
        |at: i64| glider.map(|(x, y)| (x + at, y + at)).into_iter().chain(oncoming.map(|(x, y)| (x + at + 50, y + at)));
    let recipe = Pattern::from_cells(places.flat_map(on_lanes), Default::default(), Default::default()).unwrap();
    Subject::with(&recipe, |subject| {
        let (mut clock, start) = (recipe_period::Clock::default(), subject.start.clone());
        let first = subject.advance(&start, 5000u32).unwrap();
        assert_eq!((clock.read(subject, &first), clock.is_promising), (Ok(None), true));
        // What a self-constructor would have made of it, seen in another phase.
        let tree = start.tree.shifted(subject.store, &crate::base::Offset::new(17, -5)).unwrap();
        let later = subject.advance(&State { tree, generation: PERIOD.into() }, 333u32).unwrap();
        assert_eq!(clock.read(subject, &later), Ok(Some(PERIOD as i64)));
    });
}

/// The survey of a pattern up to generation 2^40, with no limit on its time.
fn outlook(pattern: &Pattern) -> super::growth_survey::Outlook {
    Subject::with(pattern, |subject| {
        let mut survey = super::growth_survey::Survey::new(subject);
        (0..=40).for_each(|_| survey.advance(subject).unwrap());
        survey.outlook
    })
}

#[test]
fn a_spacefiller_has_no_law_while_a_block_lies_ahead_of_it() {
    let max = Pattern::builtin("max").unwrap();
    assert_eq!(outlook(&max).law.unwrap().to_string(), "t^2/4");
    let block = Pattern::builtin("block").unwrap().shifted(&(1i64 << 40).into(), &0.into()).unwrap();
    let doomed = outlook(&max.union(&block).unwrap());
    assert_eq!((doomed.law, doomed.trend), (None, None));
}
