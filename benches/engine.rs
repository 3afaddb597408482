//! Criterion benchmarks. Each starts from a cold universe, as a run of the command does.

use std::fs::File;
use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput};
use hashlife::{
    Census, CensusOptions, Control, Format, LoadOptions, Natural, Pattern, Rect, Resources, Transform, Universe,
};

fn options(rule: &str) -> LoadOptions {
    let rule = rule.parse().expect("a valid rule");
    LoadOptions::default().with_rule(rule).with_resources(Resources::default().with_threads(1))
}

fn soup(seed: &str, side: u64, rule: &str) -> Pattern {
    Pattern::soup(seed, side, side, 0.5, &options(rule)).expect("a soup that fits")
}

fn builtin(name: &str) -> Pattern {
    Pattern::builtin(name).expect("a built-in pattern")
}

fn cold(pattern: &Pattern) -> Universe {
    Universe::new(pattern.try_clone().expect("room for a copy"))
}

fn advance(pattern: &Pattern, generations: &str) -> impl FnMut(&mut criterion::Bencher<'_>) {
    let generations: Natural = generations.parse().expect("a number");
    move |bencher| {
        bencher.iter_batched_ref(|| cold(pattern), |universe| universe.advance(&generations), BatchSize::PerIteration)
    }
}

/// A fresh soup shares no squares, so nearly all of the time is the base case's. `HASHLIFE_METHOD` says
/// whether that is on squares or on tiles.
fn kernel(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("kernel");
    group.throughput(Throughput::Elements(512 * 512 * 64));
    for rule in ["Life", "HighLife", "tlife", "JustFriends", "Star Wars", "23/3/256"] {
        group.bench_function(rule, advance(&soup("kernel", 512, rule), "64"));
    }
}

/// A copy interns every node of a tree in a new store.
fn interning(criterion: &mut Criterion) {
    let mut gun = cold(&builtin("gun"));
    gun.advance(&"2^1000".parse().expect("a number")).expect("room for the gun");
    let leaves = soup("interning", 2048, "Life");
    criterion.bench_function("interning/branches", |bencher| bencher.iter(|| gun.pattern().try_clone()));
    criterion.bench_function("interning/leaves", |bencher| bencher.iter(|| leaves.try_clone()));
}

fn parsing(criterion: &mut Criterion) {
    let (mut group, pattern, options) =
        (criterion.benchmark_group("parsing"), soup("parsing", 1024, "Life"), options("Life"));
    for format in [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life106] {
        let mut file = Vec::new();
        pattern.write(&mut file, format).expect("a pattern that fits the format");
        group.throughput(Throughput::Bytes(file.len() as u64));
        group.bench_function(format.to_string(), |bencher| {
            bencher.iter(|| Pattern::read(black_box(&file[..]), &options))
        });
    }
}

fn runs(criterion: &mut Criterion) {
    for (name, generations) in [("gun", "2^40"), ("gun", "2^40-1"), ("lidka", "1e6"), ("max", "2^100")] {
        criterion.bench_function(&format!("advance/{name} {generations}"), advance(&builtin(name), generations));
    }
}

fn identifying(criterion: &mut Criterion) {
    let identify = |pattern: &Pattern| cold(pattern).identify(&Control::new());
    for name in ["glider", "gun", "acorn", "lidka"] {
        let pattern = builtin(name);
        criterion.bench_function(&format!("identify/{name}"), |bencher| bencher.iter(|| identify(&pattern)));
    }
    let soups: Vec<_> = (0..20).map(|seed| soup(&seed.to_string(), 16, "Life")).collect();
    criterion
        .bench_function("identify/20 soups", |bencher| bencher.iter(|| soups.iter().map(identify).collect::<Vec<_>>()));
}

fn at_generation(pattern: &Pattern, generation: &str) -> Pattern {
    let mut universe = cold(pattern);
    universe.advance(&generation.parse().expect("a number")).expect("room for the run");
    universe.pattern().clone()
}

/// A thousand ways for two gliders to meet, head on and at right angles, each placed and identified.
fn collide_gliders() -> hashlife::Result<()> {
    let mut glider = Universe::new(builtin("glider"));
    let target = glider.pattern().clone();
    for _phase in 0..4 {
        for (lane, distance) in (0..125).map(|way| (way % 7 - 3, 16 + way / 7)) {
            for (transform, x, y) in [(Transform::Flip, distance + lane, distance), (Transform::FlipX, distance, lane)]
            {
                let both = target.union(&glider.pattern().placed(transform, &x.into(), &y.into())?)?;
                let analysis = Universe::new(both).identify(&Control::new())?;
                assert!(analysis.proved && analysis.lifespan.or(analysis.pre_period) > Some(0.into()), "a collision");
            }
        }
        glider.advance(&1.into())?;
    }
    Ok(())
}

/// `HASHLIFE_BENCH_PATTERN` may name a large file to crop, in place of a soup with about a million cells.
fn editing(criterion: &mut Criterion) {
    let (gun, glider) = (builtin("gun"), builtin("glider"));
    criterion.bench_function("editing/run gun 2^40 and find gliders", |bencher| {
        bencher.iter(|| at_generation(&gun, "2^40").find(&glider, 10).expect("room for the search"))
    });
    let large = std::env::var_os("HASHLIFE_BENCH_PATTERN").map_or_else(
        || soup("editing", 1536, "Life"),
        |path| Pattern::read(File::open(path).expect("a file"), &LoadOptions::default()).expect("a pattern"),
    );
    let bounds = large.bounding_box().expect("some cells");
    let third = |side: Natural| side.checked_div(&3.into()).unwrap_or_default();
    let (width, height) = (third(bounds.width()), third(bounds.height()));
    let middle = Rect::new(&bounds.x() + &width.clone().into(), &bounds.y() + &height.clone().into(), width, height);
    criterion.bench_function("editing/copy and crop", |bencher| {
        bencher.iter(|| cold(&large).pattern().cropped(&middle).expect("room for the crop"))
    });
    criterion.bench_function("editing/1000 collisions", |bencher| bencher.iter(|| collide_gliders().expect("room")));
}

#[cfg(feature = "picture")]
fn drawing(criterion: &mut Criterion) {
    use hashlife::picture::{Drawing, Figure, Medium};

    let mut figure = Figure::default();
    figure.frames = 100;
    let scenes = [
        ("gun", builtin("gun")),
        ("acorn", at_generation(&builtin("acorn"), "3000")),
        ("soup", soup("gif", 1024, "Life")),
    ];
    for (name, pattern) in scenes {
        let record = || Drawing::new(cold(&pattern).pattern(), &figure, Medium::Gif)?.write(std::io::sink());
        criterion
            .bench_function(&format!("gif of 100 frames/{name}"), |bencher| bencher.iter(|| record().expect("a GIF")));
    }
}

/// It includes the trial for an explosive rule, and the exact lifespans of the longest-lived soups.
fn census(criterion: &mut Criterion) {
    const SOUPS: u64 = 5000;
    let mut group = criterion.benchmark_group("census");
    group.throughput(Throughput::Elements(SOUPS));
    for (rule, symmetry) in [
        ("Life", "C1"),
        ("Life", "D8_1"),
        ("Day & Night", "C1"),
        ("tlife", "C1"),
        ("B368/S245", "C1"),
        ("23/3/3", "C1"),
    ] {
        let options = CensusOptions::default().with_rule(rule.parse().expect("a valid rule"));
        let empty = Census::new(options.with_symmetry(symmetry.parse().expect("a symmetry"))).expect("valid options");
        let search = || empty.clone().search(0..SOUPS, Resources::default().with_threads(1), &Control::new());
        group.bench_function(format!("{rule}/{symmetry}"), |bencher| bencher.iter(|| search().expect("a census")));
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for benchmarks in [kernel, interning, parsing, runs, identifying, editing, census] {
        benchmarks(&mut criterion);
    }
    #[cfg(feature = "picture")]
    drawing(&mut criterion);
    criterion.final_summary();
}
