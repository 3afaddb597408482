//! Checkpoints: ordinary macrocell files, whose last line is a comment that says which run they belong to.
//!
//! That line is `#C hashlife checkpoint 1 source=HASH target=HASH`. The hashes are SHA-256: of the
//! first pattern's rule and generation, each with a newline, followed by its macrocell node lines; and
//! of the target generation in decimal, followed by ` until X,Y,W,H` for a run that watches a region.
//! Under a rule from a file it is version 2, and ends in ` rule=HASH`: a hash of what the rule does.
//! Coming last, the line also shows that the file is whole.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::draft::{Draft, replace};
use super::schedule::Schedule;
use super::{Format, LoadOptions};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::num::Natural;
use crate::pattern::Pattern;

const MARKS: [&str; 2] = ["hashlife checkpoint 1", "hashlife checkpoint 2"];

/// The file in which a long run is saved as it goes, and from which it resumes.
///
/// ```
/// use hashlife::{Checkpoint, Control, Pattern, Universe};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("run.mc");
///
/// let (acorn, target, control) = (Pattern::builtin("acorn").unwrap(), 5000.into(), Control::new());
/// let mut checkpoint = Checkpoint::new(path, &acorn, &target, &control)?;
/// let mut universe = Universe::new(checkpoint.resume(acorn, &control)?);
/// let remaining = target.checked_sub(&universe.pattern().generation()).unwrap();
/// universe.advance_in_stages(&remaining, &control, |pattern| match checkpoint.is_due() {
///     true => checkpoint.save(pattern),
///     false => Ok(()),
/// })?;
/// checkpoint.save(universe.pattern())?;
/// assert_eq!(checkpoint.generation(), Some(target));
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Debug)]
pub struct Checkpoint {
    path: PathBuf,
    source_hash: String,
    rule_hash: Option<String>,
    target: Natural,
    region: Option<Rect>,
    schedule: Schedule,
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

fn is_label(comment: &str) -> bool {
    MARKS.iter().any(|mark| comment.starts_with(mark))
}

fn hex(hash: impl Into<[u8; 32]>) -> String {
    hash.into().iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Checkpoint {
    /// For the run from `source` to the generation `target`. It fails at once if `path` could not be written.
    pub fn new(path: impl AsRef<Path>, source: &Pattern, target: &Natural, control: &Control) -> Result<Self> {
        Draft::new(&path)?;
        let hash = Sha256::new_with_prefix(format!("{}\n{}\n", source.rule(), source.generation()));
        let mut nodes = NodeHasher { hash, in_comment: false };
        source.write_with(&mut nodes, Format::Macrocell, control)?;
        let (path, source_hash, target) = (path.as_ref().to_owned(), hex(nodes.hash.finalize()), target.clone());
        let (rule_hash, schedule) = (source.rule().digest().map(hex), Schedule::new(None));
        Ok(Self { path, source_hash, rule_hash, target, region: None, schedule, saved: None })
    }

    /// Sets the least time between saves. By default they take under 5% of the run.
    #[must_use]
    pub fn with_interval(self, interval: Duration) -> Self {
        Self { schedule: Schedule::new(Some(interval)), ..self }
    }

    /// Marks the run as one that [watches a region](crate::Universe::advance_until_alive). It then resumes
    /// from no other run's file, since that may have passed the moment.
    #[must_use]
    pub fn with_region(self, region: Rect) -> Self {
        Self { region: Some(region), ..self }
    }

    fn label(&self) -> String {
        let until =
            |region: &Rect| format!(" until {},{},{},{}", region.x(), region.y(), region.width(), region.height());
        let target = format!("{}{}", self.target, self.region.as_ref().map(until).unwrap_or_default());
        let target = hex(Sha256::digest(target));
        match &self.rule_hash {
            None => format!("{} source={} target={target}", MARKS[0], self.source_hash),
            Some(rule) => format!("{} source={} target={target} rule={rule}", MARKS[1], self.source_hash),
        }
    }

    /// The state from which to go on: the file's if there is one, and otherwise `source`. A file from
    /// another run is an error.
    pub fn resume(&mut self, source: Pattern, control: &Control) -> Result<Pattern> {
        let file = match File::open(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(source),
            file => file?,
        };
        let options = LoadOptions::default().with_resources(source.space.resources()).with_control(control.clone());
        let (rule, description) = (source.rule().clone(), source.description.clone());
        drop(source);
        let saved = Pattern::read(file, &LoadOptions { known_rules: vec![rule.clone()], ..options })?;
        let label = saved.comments().last().map_or("", String::as_str);
        let mismatch = match () {
            () if !is_label(label) => "is not a whole checkpoint",
            () if *saved.rule() != rule => "is a checkpoint under another rule",
            () if label.split_once(" rule=").map(|(_, hash)| hash) != self.rule_hash.as_deref() => {
                "is a checkpoint under another version of the rule file, which has changed since"
            }
            () if !label.contains(&self.source_hash) => "is a checkpoint of another pattern",
            () if label != self.label() || saved.generation() > self.target => {
                "is a checkpoint on the way to another generation, or watching another region"
            }
            () => {
                self.saved = Some(saved.generation());
                return Ok(Pattern { description, ..saved });
            }
        };
        Err(Error::invalid(format!("this {mismatch}; remove it, or name another file")))
    }

    /// The generation that was last saved, or resumed from.
    pub fn generation(&self) -> Option<Natural> {
        self.saved.clone()
    }

    /// Whether it is time to save again.
    pub fn is_due(&self) -> bool {
        self.schedule.is_due()
    }

    /// Replaces the file, unless it holds this generation already.
    pub fn save(&mut self, pattern: &Pattern) -> Result<()> {
        if self.saved == Some(pattern.generation()) {
            return Ok(());
        }
        let label = self.label();
        let fill = |out: &mut dyn Write| {
            pattern.write(&mut *out, Format::Macrocell)?;
            Ok(writeln!(out, "#C {label}")?)
        };
        let outcome = self.schedule.time(|| replace(&self.path, fill));
        outcome.map(|()| self.saved = Some(pattern.generation()))
    }

    /// Removes the comment that marks a checkpoint, so that one opened as a pattern does not pass it on.
    pub fn remove_label(pattern: &mut Pattern) {
        Arc::make_mut(&mut pattern.description).comments.retain(|comment| !is_label(comment));
    }
}
