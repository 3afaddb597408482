//! Datasheets, against the oracle.

use hashlife::{Datasheet, NoRepeat, Pattern, Signal, Transform};
use proptest::prelude::*;

use crate::sets::rect;
use crate::{advanced, by_oracle, n, named, scene, seeded};

/// Mike Playle's Snark, and its glider.
const SNARK: [&str; 2] = [
    "6b2o3b2o$6b2o2bob3o$10bo4bo$6b4ob2o2bo$6bo2bobobob2o$9bobobobo$10b2obobo$14bo2$2o$bo7b2o$bobo5b2o$2b2o7$12b2o$12bo$13b3o$15bo!",
    "20$3b2o$2bobo$4bo!",
];
/// Tanner Jacobi's syringe, with a ghost Herschel.
const SYRINGE: &str = "2bo$obo$b2o10$25bo$23b3o$22bo$22b2o$7b2o$8bo$8bob2o$9bo2bo23bo$10b2o24bo$25b2o9b3o$25b2o11bo4$34bo3b2o$\
    33bobo3bo$32bobo3bo$28b2obobo3bo$28b2obo2b4obo$32bobo3bobo$28b2ob2o2bo2bobo$29bobo2b2o3bo$17b2o10bobo$17b2o11bo!";
const EATER: [&str; 2] = ["4$4b2o$4bobo$6bo$6b2o!", "bo$2bo$3o!"];
/// It sends its glider straight back, on a lane too near for the boxes of two gliders to pass.
const PENTADECATHLON: [&str; 2] = ["4$27bo4bo$25b2ob4ob2o$27bo4bo!", "3$16bo$17b2o$16b2o!"];

fn datasheet([circuit, input]: [&str; 2]) -> Datasheet {
    scene(&[(circuit, 0, 0), (input, 0, 0)]).circuit(None).unwrap()
}

fn spacings(sheet: &Datasheet) -> (u64, u64, Vec<u64>) {
    let spacings = sheet.spacings.clone().unwrap();
    (spacings.period, spacings.repeat_time, spacings.overclocks)
}

/// Whether two inputs leave just what each would alone.
fn takes_two(circuit: &Pattern, first: &Pattern, spacing: u64) -> bool {
    let second = first.rewound(&spacing.into()).unwrap();
    let (inputs, end) = (first.union(&second).unwrap(), spacing + 240);
    let [first, second, both] = [first, &second, &inputs].map(|input| by_oracle(&circuit.union(input).unwrap(), end));
    by_oracle(&inputs, 8).population() == n("10")
        && inputs.rewound(&n("8")).is_ok()
        && both == first.union(&second).unwrap()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_second_input_works_at_just_the_spacings_that_are_listed(
        parts in prop::sample::select(vec![SNARK, SNARK, EATER]),
        turn in 0..8usize,
        spacing in prop_oneof![1..60u64, 40..46u64, 60..900u64],
    ) {
        let [circuit, input] = parts.map(|part| named(part).transformed(Transform::ALL[turn]).unwrap());
        let (_, repeat_time, overclocks) = spacings(&circuit.union(&input).unwrap().circuit(None).unwrap());
        prop_assert_eq!(takes_two(&circuit, &input, spacing), spacing >= repeat_time || overclocks.contains(&spacing));
    }

    #[test]
    fn what_is_lost_and_gained_is_what_the_oracle_sees(object in "block|eater|loaf|boat|blinker", turn in 0..8usize, dx in 6..16i64) {
        let (circuit, glider) = (named(&object).placed(Transform::ALL[turn], &dx.into(), &10.into()).unwrap(), named("glider"));
        let pattern = circuit.union(&glider).unwrap();
        match pattern.circuit(None) {
            Err(error) => {
                prop_assert!(error.to_string().contains("never touches"), "{error}");
                prop_assert_eq!(by_oracle(&pattern, 100), by_oracle(&circuit, 100).union(&by_oracle(&glider, 100)).unwrap());
            }
            Ok(sheet) => {
                let end = advanced(&pattern, &n("30000")).objects().unwrap().objects;
                let (ships, rest): (Vec<_>, Vec<_>) = end.into_iter().partition(|object| object.motion.speed().is_some());
                let own = circuit.objects().unwrap().objects;
                let only_in = |ours: &[_], theirs: &[_]| Vec::from_iter(ours.iter().filter(|object| !theirs.contains(*object)).cloned());
                prop_assert_eq!((&sheet.lost, &sheet.gained, sheet.outputs.len()), (&only_in(&own, &rest), &only_in(&rest, &own), ships.len()));
                prop_assert_eq!(sheet.spacings == Err(NoRepeat::NotRestored), own != rest);
            }
        }
    }
}

#[test]
fn known_circuits_have_their_known_repeat_times() {
    assert_eq!(spacings(&datasheet(SNARK)), (1, 43, vec![]));
    let syringe = named(SYRINGE).circuit(None).unwrap();
    assert_eq!(spacings(&syringe), (1, 78, vec![74, 75]));
    assert!(
        matches!(&syringe.outputs[..], [Signal::Cells { bounds, time: 165, .. }] if *bounds == rect((36, 19, 3, 4)))
    );
}

#[test]
fn a_periodic_reflector_takes_only_multiples_of_its_period() {
    let ([circuit, input], sheet) = (PENTADECATHLON.map(named), datasheet(PENTADECATHLON));
    assert!(sheet.is_restored());
    let works = |spacing: &u64| takes_two(&circuit, &input, *spacing);
    match sheet.spacings {
        Ok(spacings) => {
            assert!(spacings.period == 15 && (spacings.repeat_time..300).step_by(15).all(|spacing| works(&spacing)))
        }
        Err(reason) => assert!(reason == NoRepeat::ShipsMeet && !(150..300).step_by(15).all(|spacing| works(&spacing))),
    }
}

#[test]
fn an_oscillator_that_takes_no_part_changes_nothing() {
    assert_eq!(
        spacings(&scene(&[(SNARK[0], 0, 0), (SNARK[1], 0, 0), ("pulsar", 40, -40)]).circuit(None).unwrap()),
        (1, 43, vec![])
    );
}

#[test]
fn lanes_and_timings_follow_the_ships() {
    let output = |circuit: Pattern| match &circuit.circuit(None).unwrap().outputs[..] {
        [Signal::Ship { lane, timing, changes_colour, .. }] => {
            (lane.to_i64().unwrap(), timing.to_i64().unwrap(), changes_colour.unwrap())
        }
        other => panic!("{other:?}"),
    };
    let [circuit, input] = SNARK.map(named);
    let (lane, timing, changes_colour) = output(circuit.union(&input).unwrap());
    assert!(!changes_colour);
    assert_eq!(
        output(circuit.union(&input.rewound(&n("1e9+1")).unwrap()).unwrap()),
        (lane, timing + 1_000_000_001, false)
    );
    // The output goes south-east.
    assert_eq!(
        output(circuit.union(&input).unwrap().shifted(&1.into(), &0.into()).unwrap()),
        (lane + 1, timing - 2, false)
    );
}

#[test]
fn the_input_is_the_first_of_a_stream_or_whatever_is_in_a_rectangle() {
    let [circuit, input] = SNARK.map(named);
    let stream = input.union(&input.rewound(&n("50")).unwrap()).unwrap();
    assert_eq!(circuit.union(&stream).unwrap().circuit(None).unwrap(), datasheet(SNARK));
    let eater = scene(&[(EATER[0], 0, 0), (EATER[1], 0, 0)]);
    assert!(eater.circuit(Some(&rect((0, 0, 3, 3)))).unwrap().is_restored());
    let spark = scene(&[("block", 0, 0), ("2o!", 9, 0)]).circuit(Some(&rect((9, 0, 2, 1)))).unwrap();
    assert_eq!((spacings(&spark), spark.outputs), ((1, 1, vec![]), vec![]));
}

#[test]
fn bad_input_says_what_was_found() {
    let fault = |parts: &[(&str, i64, i64)]| scene(parts).circuit(None).unwrap_err().to_string();
    assert!(fault(&[("eater", 0, 0)]).contains("no ship among its 7 cells"));
    assert!(fault(&[("glider", 0, 0)]).contains("there is no circuit"));
    assert!(fault(&[("glider", 0, 0), ("block", -20, 0)]).contains("never touches"));
    assert!(fault(&[("glider", 0, 0), ("glider", 6, -2), ("pulsar", 20, 14)]).contains("2 ships are on their way in"));
    assert!(fault(&[("glider", -30, -30), ("gun", 0, 0)]).contains("without its input, the circuit does not settle"));
}

#[test]
fn a_reaction_that_leaves_part_of_the_circuit_marks_no_output() {
    // A reflector of period 4, just after a glider has hit it.
    const BUSY: &str = "\
        65bo$64bo$64b3o11$52bo$51bo$51b3o11$39bo$3o35bo$o37b3o$bo2$45bobo$44bob2o$42b3o5bo$41bo3b8o$38bobobo2bo7bo$1\
        8bo19b4ob2ob7obo$18b3o18b3o5bobo2bobo2b2o$21bo19b3obobo3b2obobobo$20b2o4bo8b3o2b2ob5o4bobobo$25bo7bobo3b3ob2\
        obo2bob4o2bo2b2o$25b3o3b2o5bo4bo2bo2bo3bo4bo2bo$31b2obobo2bo6bo2bo4b7o$34bobo2bo2bo2bo9bo$33bo4bo2bo11bo3b2o\
        $32bob7o8b2obob3obo$33bo9bobo4bobobo$21bo13b9ob3o2bobo$20b4o8bo3bo7bo3bobobo$19bobob2o6bo2bo3b4o2bo2bobobo$1\
        8b2o3bobo7b2o3bo3bobobo2bo$19bobo3b2o6bo5b3obobob2o2bo$12b2o6b2obobo3bo3b3o5bo3bo3b3o$7b2o2bo2bo6b4o8bo3b2o2\
        bo2bob2o$7bo4bobo8bo9bo3b4o3bobob2o$4b2obo5bo16b3o3bo6b2o3bobo$5bobob2o20b3o5bo2b2o2bobobo$4bo2bo2bo8b2o11b3\
        o2b3ob3o2bobob2o$4b2o2bo4bo5bobo10bo2bo3bo3bo2bobo$9b5o7bo11bobo2bob2o3b4o$20bo10bobobob3ob3obo$11bo9b3o6bob\
        2obo2b2o$10bobo10bo6bo5bo6b2obo$11bo19b5o6bo2b2o$33bo8b2o!";
    let sheet = named(BUSY).circuit(None).unwrap();
    assert_eq!((sheet.outputs.len(), spacings(&sheet).1), (1, 52));
}
