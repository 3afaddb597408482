//! Races the command against Golly's `bgolly`, on Golly's own patterns, on streams and on soups.
//!
//! `cargo bench --bench race -- [NAME]` runs the workloads whose name holds NAME. `GOLLY_PATTERNS`
//! names Golly's pattern folder, if it is not where Debian puts it, and `BGOLLY` another `bgolly` than that on the path.

use std::error::Error;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use hashlife::{Format, Pattern};

type Outcome<T> = Result<T, Box<dyn Error>>;

const HASHLIFE: &str = env!("CARGO_BIN_EXE_hashlife");
const RUNS: usize = 3;

enum Source {
    /// A file's name. Its folder differs between releases, and a workload whose file is missing is skipped.
    Golly(&'static str),
    /// A size and a rule.
    Soup(&'static str, &'static str),
    /// Two streams of this many gliders, which pass each other at uneven intervals.
    Streams(i64),
}

const ISOTROPIC: &str = "B2ak3-cq4ity5-kr6ac/S1e2-an3cjqy4-aiqw5nqr6k7e";

/// A name, a pattern, the power of two to run it for, and Golly's faster algorithm for that.
const WORKLOADS: [(&str, Source, u32, &str); 39] = [
    ("demonoid", Source::Golly("demonoid-c512-hashlife-friendly.mc.gz"), 19, "HashLife"),
    ("metacatacryst", Source::Golly("metacatacryst.mc"), 32, "HashLife"),
    ("unlimited-novelty", Source::Golly("unlimited-novelty.mc"), 17, "HashLife"),
    ("jagged", Source::Golly("jagged.mc"), 23, "HashLife"),
    ("metapixel-galaxy", Source::Golly("metapixel-galaxy.mc.gz"), 22, "HashLife"),
    ("turing-machine", Source::Golly("Turing-Machine-3-state.rle"), 24, "HashLife"),
    ("soup-1024", Source::Soup("1024", "B3/S23"), 14, "QuickLife"),
    ("soup-4096", Source::Soup("4096", "B3/S23"), 9, "QuickLife"),
    ("torus-1024", Source::Soup("1024", "B3/S23:T1024,1024"), 9, "QuickLife"),
    ("streams", Source::Streams(3000), 18, "HashLife"),
    ("chaos-life", Source::Soup("2048", "B3/S23"), 13, "QuickLife"),
    ("chaos-day-and-night", Source::Soup("2048", "B3678/S34678"), 12, "QuickLife"),
    ("chaos-seeds", Source::Soup("64", "B2/S"), 11, "QuickLife"),
    ("chaos-isotropic", Source::Soup("400", ISOTROPIC), 10, "QuickLife"),
    ("isotropic-rr14gun", Source::Golly("rr14gun.rle"), 48, "HashLife"),
    ("isotropic-b2ein-spaceships", Source::Golly("b2ein-spaceships-and-rakes.rle"), 14, "HashLife"),
    ("isotropic-metacell", Source::Golly("fangtian-p1888-oscillator.mc.gz"), 18, "HashLife"),
    ("isotropic-replicator", Source::Golly("double-sierpinski-builder.rle"), 14, "HashLife"),
    ("sparse-pondpuffer", Source::Golly("pondpuffer-spaceship.rle"), 16, "QuickLife"),
    ("sparse-turing-machine", Source::Golly("1d-turing-machine.rle"), 21, "QuickLife"),
    ("sparse-coral", Source::Golly("coral.rle"), 13, "QuickLife"),
    ("narrow-oscillators", Source::Golly("low-period.rle"), 23, "HashLife"),
    ("turmite-spiral", Source::Golly("FibonacciSpiral.rle"), 24, "RuleLoader"),
    ("turmite-worm-trails", Source::Golly("WormTrails.rle"), 18, "RuleLoader"),
    ("turmite-triangular-ant", Source::Golly("TriangularLangtonsAnt.rle"), 17, "RuleLoader"),
    ("states-wireworld-primes", Source::Golly("primes.mc"), 23, "RuleLoader"),
    ("states-devore", Source::Golly("Devore-rep.rle"), 26, "RuleLoader"),
    ("states-evoloop", Source::Golly("Evoloop.rle"), 14, "RuleLoader"),
    ("states-sawfish", Source::Golly("Sawfish.rle"), 11, "Generations"),
    ("states-lava", Source::Golly("Lava.mcl"), 10, "Generations"),
    ("states-brians-brain", Source::Soup("128", "/2/3"), 9, "Generations"),
    ("range-slow-ship", Source::Golly("4c273954-slow-ship.rle"), 12, "Larger than Life"),
    ("range-bug-gun", Source::Golly("bug-gun.rle"), 11, "Larger than Life"),
    ("range-triangles", Source::Golly("triangular-grid-orthogonal-solid-ship.rle"), 11, "Larger than Life"),
    ("range-500", Source::Golly("r500-alien-bug.rle"), 4, "Larger than Life"),
    ("range-chaos", Source::Soup("512", "R5,C0,M1,S34..58,B34..45,NC:T512,512"), 8, "Larger than Life"),
    ("super-cathedral", Source::Golly("crystal-cathedral-09-novelty.rle"), 13, "Super"),
    ("machine-hutton", Source::Golly("Hutton-replicator.rle"), 14, "JvN"),
    ("machine-codon4", Source::Golly("codon4-auto-retract.rle"), 21, "JvN"),
];

/// The recipe streams of a self-constructing pattern, without the machines at their ends.
fn write_streams(gliders: i64, path: &Path) -> Outcome<()> {
    const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    let (mut cells, mut random) = (Vec::new(), 1u64);
    for direction in [1, -1] {
        let mut along = 0;
        for _ in 0..gliders {
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            along += 12 + (random >> 59) as i64;
            cells.extend(GLIDER.map(|(x, y)| (direction * (x - along + 10), direction * (y - along))));
        }
    }
    let pattern = Pattern::from_cells(cells, Default::default(), Default::default())?;
    Ok(pattern.write(&mut File::create(path)?, Format::Macrocell)?)
}

fn bgolly() -> Command {
    Command::new(std::env::var_os("BGOLLY").unwrap_or("bgolly".into()))
}

/// The file of some name, in any letter case, in a folder or below it.
fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut entries = folder.read_dir().ok()?.flatten();
    entries.find_map(|entry| {
        if entry.file_name().eq_ignore_ascii_case(name) { Some(entry.path()) } else { find(&entry.path(), name) }
    })
}

fn output(command: &mut Command) -> Outcome<String> {
    let output = command.output()?;
    if !output.status.success() {
        return Err(format!("{command:?} failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// The best of some runs in seconds, from start to exit, and what the command printed.
fn best_time(command: &mut Command) -> Outcome<(f64, String)> {
    let mut best = (f64::INFINITY, String::new());
    for _ in 0..RUNS {
        let clock = Instant::now();
        best.1 = output(command)?;
        best.0 = best.0.min(clock.elapsed().as_secs_f64());
    }
    Ok(best)
}

/// Prints one row, and returns Golly's time over ours.
fn race(name: &str, pattern: &Path, rules: &Path, log2: u32, algorithm: &str) -> Outcome<f64> {
    let generations = (1u64 << log2).to_string();
    let (ours, report) = best_time(
        Command::new(HASHLIFE)
            .args(["advance", "--json", "--gens", &generations, "--rule-path"])
            .args([rules, pattern]),
    )?;
    let (theirs, log) = best_time(
        bgolly()
            .args(["-a", algorithm, "-M", "8000", "-m", &generations, "-i", &generations, "-s"])
            .args([rules, pattern]),
    )?;
    let population = log.split_whitespace().last().unwrap_or_default().replace(',', "");
    if serde_json::from_str::<serde_json::Value>(&report)?["population"] != population {
        return Err(format!("{name}: Golly has {population} cells, and hashlife says {report}").into());
    }
    println!("{name:28} 2^{log2:<3} hashlife {ours:6.2} s   bgolly {theirs:6.2} s   {:5.1}x", theirs / ours);
    Ok(theirs / ours)
}

fn main() -> Outcome<()> {
    let patterns = std::env::var_os("GOLLY_PATTERNS").map_or("/usr/share/golly/Patterns".into(), PathBuf::from);
    if !patterns.is_dir() || bgolly().output().is_err() {
        println!("The race is skipped: it needs bgolly and Golly's patterns, as in Debian's package `golly`.");
        return Ok(());
    }
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let (scratch, mut ratios) = (tempfile::tempdir()?, Vec::new());
    for (name, source, log2, algorithm) in WORKLOADS.into_iter().filter(|workload| workload.0.contains(&wanted)) {
        let mut pattern = scratch.path().join("pattern.rle");
        match source {
            Source::Golly(file) => {
                let Some(found) = find(&patterns, file) else {
                    println!("{name:28} skipped: this Golly has no {file}");
                    continue;
                };
                pattern = found;
            }
            Source::Streams(gliders) => write_streams(gliders, &pattern)?,
            Source::Soup(size, rule) => {
                output(
                    Command::new(HASHLIFE)
                        .args(["soup", "--seed", "race", "--size", size, "--rule", rule, "-o"])
                        .arg(&pattern),
                )?;
            }
        }
        ratios.push(race(name, &pattern, &patterns.join("../Rules/"), log2, algorithm)?);
    }
    if !ratios.is_empty() {
        println!(
            "geometric mean {:.1}x",
            (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
        );
    }
    Ok(())
}
