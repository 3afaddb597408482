//! Races the command against Golly's `bgolly`, on Golly's own patterns and on soups.
//!
//! `cargo bench --bench race -- [NAME]` runs the workloads whose name holds NAME. `GOLLY_PATTERNS`
//! names Golly's pattern folder, if it is not where Debian puts it.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

type Outcome<T> = Result<T, Box<dyn Error>>;

const HASHLIFE: &str = env!("CARGO_BIN_EXE_hashlife");
const RUNS: usize = 3;

enum Source {
    Golly(&'static str),
    /// A size and a rule.
    Soup(&'static str, &'static str),
}

/// A name, a pattern, the power of two to run it for, and Golly's faster algorithm for that.
const WORKLOADS: [(&str, Source, u32, &str); 9] = [
    ("demonoid", Source::Golly("HashLife/demonoid-c512-hashlife-friendly.mc.gz"), 19, "HashLife"),
    ("metacatacryst", Source::Golly("HashLife/metacatacryst.mc"), 32, "HashLife"),
    ("unlimited-novelty", Source::Golly("HashLife/unlimited-novelty.mc"), 17, "HashLife"),
    ("jagged", Source::Golly("HashLife/jagged.mc"), 23, "HashLife"),
    ("metapixel-galaxy", Source::Golly("HashLife/metapixel-galaxy.mc.gz"), 22, "HashLife"),
    ("turing-machine", Source::Golly("Life/Signal-Circuitry/Turing-Machine-3-state.rle"), 24, "HashLife"),
    ("soup-1024", Source::Soup("1024", "B3/S23"), 14, "QuickLife"),
    ("soup-4096", Source::Soup("4096", "B3/S23"), 9, "QuickLife"),
    ("torus-1024", Source::Soup("1024", "B3/S23:T1024,1024"), 14, "QuickLife"),
];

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
fn race(name: &str, pattern: &Path, log2: u32, algorithm: &str) -> Outcome<f64> {
    let generations = (1u64 << log2).to_string();
    let (ours, report) =
        best_time(Command::new(HASHLIFE).arg("advance").arg(pattern).args(["--json", "--gens", &generations]))?;
    let (theirs, log) = best_time(
        Command::new("bgolly")
            .args(["-a", algorithm, "-M", "8000", "-m", &generations, "-i", &generations])
            .arg(pattern),
    )?;
    let population = log.split_whitespace().last().unwrap_or_default().replace(',', "");
    if serde_json::from_str::<serde_json::Value>(&report)?["population"] != population {
        return Err(format!("{name}: Golly has {population} cells, and hashlife says {report}").into());
    }
    println!("{name:18} 2^{log2:<3} hashlife {ours:6.2} s   bgolly {theirs:6.2} s   {:5.1}x", theirs / ours);
    Ok(theirs / ours)
}

fn main() -> Outcome<()> {
    let patterns = std::env::var_os("GOLLY_PATTERNS").map_or("/usr/share/golly/Patterns".into(), PathBuf::from);
    if !patterns.is_dir() || Command::new("bgolly").output().is_err() {
        println!("The race is skipped: it needs bgolly and Golly's patterns, as in Debian's package `golly`.");
        return Ok(());
    }
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let (scratch, mut ratios) = (tempfile::tempdir()?, Vec::new());
    for (name, source, log2, algorithm) in WORKLOADS.into_iter().filter(|workload| workload.0.contains(&wanted)) {
        let mut pattern = scratch.path().join("soup.rle");
        match source {
            Source::Golly(file) => pattern = patterns.join(file),
            Source::Soup(size, rule) => {
                output(
                    Command::new(HASHLIFE)
                        .args(["soup", "--seed", "race", "--size", size, "--rule", rule, "-o"])
                        .arg(&pattern),
                )?;
            }
        }
        ratios.push(race(name, &pattern, log2, algorithm)?);
    }
    if !ratios.is_empty() {
        println!(
            "geometric mean {:.1}x",
            (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
        );
    }
    Ok(())
}
