//! Checkpoints: ordinary macrocell files, whose last line is a comment that says which run they belong to.
//!
//! That line is `#C hashlife checkpoint 1 source=HASH target=HASH`. The hashes are SHA-256: of the
//! first pattern's rule and generation, each with a newline, followed by its macrocell node lines; and
//! of the target generation in decimal. Coming last, the line also shows that the file is whole.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use hashlife::{Control, Format, LoadOptions, Natural, Pattern};
use sha2::{Digest, Sha256};

use crate::context::Context;
use crate::digits::grouped;
use crate::failure::{Failure, Outcome};
use crate::output::{Destination, Stoppable};

const MARK: &str = "hashlife checkpoint 1";
/// By default, saves are this far apart at least, and take at most a twentieth of the time.
const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);

pub struct Checkpoint {
    pub destination: Destination,
    source: String,
    target: String,
    interval: Option<Duration>,
    due: Instant,
    saved: Option<Natural>,
}

/// Hashes the lines of a macrocell file that are nodes.
struct NodeHasher {
    hash: Sha256,
    in_comment: bool,
}

impl Write for NodeHasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.in_comment |= matches!(piece.first(), Some(b'#' | b'['));
            if !self.in_comment {
                self.hash.update(piece);
            }
            self.in_comment &= !piece.ends_with(b"\n");
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn hex(hash: Sha256) -> String {
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Checkpoint {
    pub fn new(
        path: &Path,
        interval: Option<Duration>,
        source: &Pattern,
        target: &Natural,
        control: &Control,
    ) -> Outcome<Self> {
        let destination = Destination::new(path)?;
        if destination.is_stream() {
            return Err(Failure::bad_input("--checkpoint needs an ordinary file"));
        }
        let hash = Sha256::new_with_prefix(format!("{}\n{}\n", source.rule(), source.generation()));
        let mut nodes = NodeHasher { hash, in_comment: false };
        source.write(Stoppable::new(&mut nodes, control), Format::Macrocell)?;
        let (source, target) = (hex(nodes.hash), hex(Sha256::new_with_prefix(target.to_string())));
        Ok(Self {
            destination,
            source,
            target,
            interval,
            due: later(interval.unwrap_or(SHORTEST_INTERVAL)),
            saved: None,
        })
    }

    fn label(&self) -> String {
        format!("{MARK} source={} target={}", self.source, self.target)
    }

    /// The state from which to go on: the checkpoint's if there is one, and otherwise `source`.
    pub fn resume(&mut self, source: Pattern, target: &Natural, context: &Context) -> Outcome<Pattern> {
        let path = self.destination.path();
        let file = match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(source),
            file => file.map_err(|error| Failure::about(path.display(), error))?,
        };
        let (rule, comments) = (source.rule().clone(), source.comments().to_vec());
        drop(source);
        let options = LoadOptions::default().with_resources(context.resources).with_control(context.control.clone());
        let mut saved = Pattern::read(file, &options).map_err(|error| Failure::about(path.display(), error))?;
        let label = saved.comments().last().map_or("", String::as_str);
        let mismatch = match () {
            () if !label.starts_with(MARK) => Some("is not a whole checkpoint"),
            () if *saved.rule() != rule => Some("is a checkpoint under another rule"),
            () if !label.contains(&self.source) => Some("is a checkpoint of another pattern"),
            () if label != self.label() || saved.generation() > *target => {
                Some("is a checkpoint on the way to another generation")
            }
            () => None,
        };
        if let Some(mismatch) = mismatch {
            return Err(Failure::bad_input(format!(
                "{}: this {mismatch}; remove it, or name another file",
                path.display()
            )));
        }
        context.note(format!("resuming from generation {} in {}", grouped(saved.generation()), path.display()));
        saved.set_comments(comments);
        self.saved = Some(saved.generation());
        Ok(saved)
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    pub fn save(&mut self, pattern: &Pattern) -> Outcome<()> {
        if self.saved == Some(pattern.generation()) {
            return Ok(());
        }
        let started = Instant::now();
        let write = |out: &mut dyn Write| {
            pattern.write(&mut *out, Format::Macrocell)?;
            Ok(writeln!(out, "#C {}", self.label())?)
        };
        let outcome =
            self.destination.write(|out| crate::save::packed(self.destination.extension() == "gz", out, write));
        self.due = later(self.interval.unwrap_or(SHORTEST_INTERVAL.max(20 * started.elapsed())));
        outcome.map(|()| self.saved = Some(pattern.generation()))
    }
}

/// A checkpoint that is opened as a pattern must not pass its label on to what is made from it.
pub fn remove_label(pattern: &mut Pattern) {
    let others: Vec<String> = pattern.comments().iter().filter(|comment| !comment.starts_with(MARK)).cloned().collect();
    pattern.set_comments(others);
}

fn later(interval: Duration) -> Instant {
    /// Long enough to mean never, and short enough for any clock.
    const CENTURY: Duration = Duration::from_secs(100 * 365 * 86_400);
    Instant::now() + interval.min(CENTURY)
}
