//! Layers, above all where the shortcut is only just right or only just wrong.

use super::*;
use crate::base::Symmetry;
use crate::tree::Canvas;

/// Two ships that go opposite ways, each with its top-left cell at the origin.
struct Encounter {
    ships: [Cells; 2],
    /// One cell in the first ship's direction.
    along: (i64, i64),
    /// One lane to the side.
    across: (i64, i64),
}

impl Encounter {
    /// The second ship is the first turned about, `phase` generations on.
    fn new(name: &str, symmetry: Symmetry, phase: u64) -> Self {
        let in_life = |cells: Cells| pattern(cells, &Rule::default());
        let cells = cells_of(&Pattern::builtin(name).unwrap());
        let first: Cells = cells.iter().map(|&(x, y)| symmetry.apply(x, y)).collect();
        let second = cells_of(&by_oracle(&in_life(first.iter().map(|&(x, y)| (-x, -y)).collect()), phase));
        let corner = |cells: &Cells| cells.iter().fold((i64::MAX, i64::MAX), |a, b| (a.0.min(b.0), a.1.min(b.1)));
        let (from, to) = (corner(&first), corner(&cells_of(&by_oracle(&in_life(first.clone()), 4))));
        let along = ((to.0 - from.0).signum(), (to.1 - from.1).signum());
        let ships = [first, second].map(|ship| shifted(&ship, -corner(&ship).0, -corner(&ship).1));
        Self { ships, along, across: if along.1 == 0 { (0, 1) } else { (1, 0) } }
    }

    /// Every kind of ship in every direction and phase.
    fn all() -> impl Iterator<Item = Self> {
        let turns = |name| {
            Symmetry::all().filter(move |turn| {
                !if name == "glider" {
                    turn.transpose
                } else {
                    turn.flip_y && !turn.transpose || turn.flip_x && turn.transpose
                }
            })
        };
        let kinds = ["glider", "lwss", "mwss", "hwss"]
            .into_iter()
            .flat_map(move |name| turns(name).map(move |turn| (name, turn)));
        kinds.flat_map(|(name, turn)| (0..4).map(move |phase| Self::new(name, turn, phase)))
    }

    /// Streams that face each other, with their heads `gap` apart and the second `lane` to the side.
    fn streams(&self, (x, y): (i64, i64), gap: i64, lane: i64, spacings: &[i64]) -> [Cells; 2] {
        let ship = |which: usize, along: i64, across: i64| {
            let (dx, dy) =
                (along * self.along.0 + across * self.across.0, along * self.along.1 + across * self.across.1);
            shifted(&self.ships[which], x + dx, y + dy)
        };
        [
            spacings.iter().flat_map(|behind| ship(0, -behind, 0)).collect(),
            spacings.iter().flat_map(|behind| ship(1, gap + behind, lane)).collect(),
        ]
    }
}

/// From a collision head on to well clear, on both sides.
const LANES: std::ops::RangeInclusive<i64> = -11..=11;

/// A universe in layers that starts from a split of the test's choosing.
fn split_as(layers: &[Cells; 2], rule: &Rule) -> Universe {
    let universe = forced(MethodKind::StreamLife, pattern(layers.concat(), rule));
    universe.pattern.space.run(|store, stepper| {
        let trees = layers.clone().map(|cells| Canvas::of_cells(store, &Default::default(), cells).unwrap());
        stepper.streamlife.splits.push((universe.pattern.state.tree.clone(), trees));
    });
    universe
}

#[test]
fn two_ships_follow_the_oracle_at_every_lane_and_in_every_phase() {
    let (mut shortcuts, mut collisions, mut grazes) = (0, 0, 0);
    for (number, encounter) in (0..).zip(Encounter::all()) {
        let mut last_collided = false;
        for lane in LANES {
            // On the seams of large squares, and at a new place within the leaves each time.
            let layers = encounter.streams((500 + number % 13, 505 + lane), 11 + number / 4 % 2, lane, &[0]);
            let alone = |layers: &[Cells; 2]| layers.clone().map(|cells| cells_of(forced_after(cells, 48).pattern()));
            let mut universe = split_as(&layers, &Rule::default());
            let expected = by_oracle(universe.pattern(), 48);
            universe.advance(&48.into()).unwrap();
            assert_eq!(*universe.pattern(), expected, "encounter {number} at lane {lane}");

            let collided = cells_of(&expected) != cells_of(&pattern(alone(&layers).concat(), &Rule::default()));
            let tally = universe.stepper().tally();
            let took_shortcut = tally.crossings > 0 && tally.mingled == 0;
            shortcuts += u32::from(took_shortcut);
            collisions += u32::from(collided);
            grazes += u32::from(took_shortcut && last_collided);
            last_collided = collided;
        }
    }
    assert!(shortcuts > 100 && collisions > 100 && grazes > 0, "{shortcuts}, {collisions} and {grazes}");
}

fn forced_after(cells: Cells, generations: u64) -> Universe {
    let mut universe = forced(MethodKind::HashLife, pattern(cells, &Rule::default()));
    universe.advance(&generations.into()).unwrap();
    universe
}

#[test]
fn opposite_streams_split_themselves_and_follow_plain_steps_at_every_lane() {
    for (number, encounter) in (0..).zip(Encounter::all()) {
        let diagonal = encounter.along.0 != 0 && encounter.along.1 != 0;
        for lane in LANES {
            let cells =
                encounter.streams((number, -lane), if diagonal { 160 } else { 300 }, lane, &[0, 23, 61]).concat();
            let universe = assert_follows_plain(
                MethodKind::StreamLife,
                pattern(cells, &Rule::default()),
                &[256, 200 + number as u64],
            );
            assert!(lane.abs() < 11 || universe.stepper().tally().crossings > 0, "encounter {number} at lane {lane}");
        }
    }
}

#[test]
fn streams_pass_or_hit_still_lifes_at_every_lane() {
    let still_lifes = ["block", "beehive", "eater", "blinker"].map(|name| cells_of(&Pattern::builtin(name).unwrap()));
    for (number, encounter) in Encounter::all().step_by(5).enumerate() {
        for lane in LANES {
            let (along, across) = (encounter.along, encounter.across);
            let obstacle =
                shifted(&still_lifes[number % 4], 150 * along.0 + lane * across.0, 150 * along.1 + lane * across.1);
            let cells = [encounter.streams((0, 0), 200, 30, &[0, 35, 81]).concat(), obstacle].concat();
            assert_follows_plain(MethodKind::StreamLife, pattern(cells, &Rule::default()), &[300, 600]);
        }
    }
}

/// Streams on many lanes, of which each pair is just clear but for the `colliding` one.
fn motorway(encounter: &Encounter, lanes: i64, colliding: Option<i64>, ships: i64) -> Cells {
    let spacings: Vec<i64> = (0..ships).map(|ship| 40 * ship + ship * ship % 19).collect();
    let road = |road: i64| {
        let place = (24 * road * encounter.across.0, 24 * road * encounter.across.1);
        encounter.streams(place, 400 + road, if colliding == Some(road) { 1 } else { 12 }, &spacings).concat()
    };
    (0..lanes).flat_map(road).collect()
}

#[test]
fn a_collision_is_seen_among_more_lanes_than_a_flow_can_list() {
    for encounter in Encounter::all().step_by(9) {
        for colliding in [None, Some(0), Some(9), Some(19)] {
            let start = pattern(motorway(&encounter, 20, colliding, 1), &Rule::default());
            assert_follows_plain(MethodKind::StreamLife, start, &[256, 1000]);
        }
    }
}

#[test]
fn layers_stay_apart_between_stages_and_save_most_of_the_work() {
    let encounter = Encounter::new("glider", Symmetry::default(), 0);
    let start = || pattern(motorway(&encounter, 1, None, 150), &Rule::default());
    let [plain, layers] = [MethodKind::HashLife, MethodKind::StreamLife].map(|method| {
        let mut universe = forced(method, start());
        universe.advance(&2048.into()).unwrap();
        let before = universe.stepper().tally();
        universe.advance(&16_384.into()).unwrap();
        let after = universe.stepper().tally();
        (universe, after.computed - before.computed, after.mingled - before.mingled)
    });
    assert_eq!(plain.0.pattern(), layers.0.pattern());
    assert!(layers.2 == 0 && 2 * layers.1 < plain.1, "{} and {} mingled against {}", layers.1, layers.2, plain.1);
}

#[test]
fn the_deepest_trees_run_in_layers() {
    let mut universe = forced(MethodKind::StreamLife, pattern(soup(7, 16, 16), &Rule::default()));
    let mut plain = forced(MethodKind::HashLife, universe.pattern().try_clone().unwrap());
    for universe in [&mut universe, &mut plain] {
        universe.advance(&"2^700+12345".parse().unwrap()).unwrap();
    }
    assert_eq!(universe.pattern(), plain.pattern());
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_split_of_a_soup_in_any_rule_follows_the_oracle(
        seeds: [u64; 2],
        rule in any_rule(),
        (x, y) in (-600..600i64, -600..600i64),
        steps in prop::collection::vec(0..24u64, 1..3),
    ) {
        let mut universe = split_as(&seeds.map(|seed| shifted(&soup(seed, 10, 10), x + seed as i64 % 9, y)), &rule);
        for step in steps {
            let expected = by_oracle(universe.pattern(), step);
            universe.advance(&step.into()).unwrap();
            prop_assert_eq!(universe.pattern(), &expected);
        }
    }

    #[test]
    fn soups_in_any_rule_follow_plain_steps(seed: u64, rule in any_rule(), steps in [200..280u64, 0..64u64]) {
        assert_follows_plain(MethodKind::StreamLife, pattern(soup(seed, 8, 8), &rule), &steps);
    }

    #[test]
    fn streams_and_soups_follow_plain_steps_in_rules_with_no_symmetry(
        seed: u64,
        rule in rule_near_life(),
        (name, turn) in (prop::sample::select(vec!["glider", "lwss"]), 0..8usize),
        lane in LANES,
        steps in [256..600u64, 0..600u64],
    ) {
        let encounter = Encounter::new(name, Symmetry::all().nth(turn).unwrap(), seed % 4);
        let cells = [encounter.streams((0, 0), 350, lane, &[0, 29, 70]).concat(), shifted(&soup(seed, 8, 8), 1500, 0)];
        assert_follows_plain(MethodKind::StreamLife, pattern(cells.concat(), &rule), &steps);
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn constant_collection_and_many_threads_change_nothing(
        seed: u64,
        threads in prop_oneof![1 => Just(1), 4 => 2..9usize],
        generations in 6000..9000u64,
    ) {
        const MEMORY: u64 = 600 << 10;
        let encounter = Encounter::new("glider", Symmetry::default(), seed % 4);
        let cells = [motorway(&encounter, 2, None, 40), shifted(&soup(seed, 128, 128), 700, -300)].concat();
        let resources = Resources::default().with_memory(MEMORY).with_workers(threads);
        let start = Pattern::from_cells(cells, Rule::default(), resources).unwrap();
        let universe = assert_follows_plain(MethodKind::StreamLife, start, &[512, generations]);
        prop_assert!(universe.stepper().tally().crossings > 0);
        prop_assert!(universe.stats().collections > 3 && universe.stats().peak_memory <= MEMORY);
    }
}
