//! What only the inside can test.

use super::*;
use crate::pattern::Pattern;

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
    for (code, name) in names::NAMES {
        let mut universe = Universe::new(Pattern::from_apgcode(code, &Default::default()).unwrap());
        let analysis = universe.identify(&Control::new()).unwrap();
        assert_eq!((analysis.apgcode.as_deref(), analysis.name, analysis.census), (Some(code), Some(name), None));
    }
}
