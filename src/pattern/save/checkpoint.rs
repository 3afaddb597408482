//! Checkpoints: ordinary macrocell files, whose last line is a comment that says which run they belong to.
//!
//! That line is `#C hashlife checkpoint 3 source=HASH target=HASH state=HASH`. The hashes are SHA-256. `source` is of
//! the first pattern's rule and generation, each with a newline, followed by its macrocell node lines, and `state` is
//! the same of the pattern in the file. `target` is of the target generation in decimal, followed by ` until X,Y,W,H` for
//! a run that watches a region. Under a rule from a file, `rule=HASH` stands before `state`: a hash of what the rule does.
//! Versions 1 and 2 have no `state`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::atomic_write::replace;
use super::interval::Schedule;
use super::lock::Lock;
use crate::base::{Control, Error, Natural, Rect, Result};
use crate::pattern::Pattern;
use crate::pattern::format::{Format, LoadOptions};
use crate::rule::Rule;

const MARK: &str = "hashlife checkpoint ";
const VERSION: u32 = 3;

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
    _lock: Lock,
    source_hash: String,
    rule_hash: Option<String>,
    target: Natural,
    region: Option<Rect>,
    schedule: Schedule,
    saved: Option<Natural>,
}

/// Hashes a pattern's rule, generation and nodes, while its macrocell file goes on to `out`.
struct NodeHasher<W> {
    out: W,
    hash: Sha256,
    in_comment: bool,
}

/// Writes a pattern as macrocell, and returns its hash.
fn write_hashed(pattern: &Pattern, out: impl Write, control: &Control) -> Result<String> {
    let hash = Sha256::new_with_prefix(format!("{}\n{}\n", pattern.rule(), pattern.generation()));
    let mut nodes = NodeHasher { out, hash, in_comment: false };
    pattern.write_with(&mut nodes, Format::Macrocell, control)?;
    Ok(hex(nodes.hash.finalize()))
}

impl<W: Write> Write for NodeHasher<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.in_comment |= matches!(piece.first(), Some(b'#' | b'['));
            if !self.in_comment {
                self.hash.update(piece);
            }
            self.in_comment &= !piece.ends_with(b"\n");
        }
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// The last line of a checkpoint.
struct Label<'a> {
    version: u32,
    fields: &'a str,
}

impl<'a> Label<'a> {
    fn of(comment: &'a str) -> Option<Self> {
        let (version, fields) = comment.strip_prefix(MARK)?.split_once(' ')?;
        Some(Self { version: version.parse().ok()?, fields })
    }

    fn hash(&self, key: &str) -> Option<&'a str> {
        self.fields.split(' ').find_map(|field| field.strip_prefix(key)?.strip_prefix('='))
    }
}

fn hex(hash: impl Into<[u8; 32]>) -> String {
    hash.into().iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Checkpoint {
    /// For the run from `source` to the generation `target`. It fails at once if `path` could not be written, or
    /// if another run is saving to it.
    pub fn new(path: impl AsRef<Path>, source: &Pattern, target: &Natural, control: &Control) -> Result<Self> {
        let path = path.as_ref().to_owned();
        Ok(Self {
            _lock: Lock::on(&path)?,
            path,
            source_hash: write_hashed(source, io::sink(), control)?,
            rule_hash: source.rule().digest().map(hex),
            target: target.clone(),
            region: None,
            schedule: Schedule::new(None),
            saved: None,
        })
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

    fn target_hash(&self) -> String {
        let until =
            |region: &Rect| format!(" until {},{},{},{}", region.x(), region.y(), region.width(), region.height());
        let target = format!("{}{}", self.target, self.region.as_ref().map(until).unwrap_or_default());
        hex(Sha256::digest(target))
    }

    /// The end of a sentence that says why a file's pattern is not a state of this run, if it is not.
    fn mismatch(&self, saved: &Pattern, rule: &Rule, control: &Control) -> Result<Option<&'static str>> {
        let Some(label) = saved.comments().last().and_then(|comment| Label::of(comment)) else {
            return Ok(Some("is not a whole checkpoint"));
        };
        let has_checksum = label.version >= 3 || label.hash("state").is_some();
        Ok(Some(if label.version > VERSION {
            "is a checkpoint from a later release"
        } else if saved.rule().to_string() != rule.to_string() {
            "is a checkpoint under another rule"
        } else if label.hash("rule") != self.rule_hash.as_deref() {
            "is a checkpoint under another version of the rule file, which has changed since"
        } else if label.hash("source") != Some(&self.source_hash) {
            "is a checkpoint of another pattern"
        } else if label.hash("target") != Some(&self.target_hash()) || saved.generation() > self.target {
            "is a checkpoint on the way to another generation, or watching another region"
        } else if saved.rule() != rule
            || (has_checksum && label.hash("state") != Some(&write_hashed(saved, io::sink(), control)?))
        {
            "checkpoint is damaged: it has changed since it was saved"
        } else {
            return Ok(None);
        }))
    }

    /// The state from which to go on: the file's if there is one, and otherwise `source`. A file from
    /// another run is an error, and so is one that has changed.
    pub fn resume(&mut self, source: Pattern, control: &Control) -> Result<Pattern> {
        let file = match File::open(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(source),
            file => file?,
        };
        let options = LoadOptions::default().with_resources(source.space.resources()).with_control(control.clone());
        let (rule, description, file_read) = (source.rule().clone(), source.description.clone(), source.source.clone());
        drop(source);
        let saved = Pattern::read(file, &options.with_known_rule(rule.clone()))?;
        if let Some(mismatch) = self.mismatch(&saved, &rule, control)? {
            return Err(Error::invalid(format!("this {mismatch}; remove it, or name another file")));
        }
        self.saved = Some(saved.generation());
        Ok(Pattern { description, source: file_read, ..saved })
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
        let rule = self.rule_hash.as_ref().map(|hash| format!(" rule={hash}")).unwrap_or_default();
        let label = format!("{MARK}{VERSION} source={} target={}{rule}", self.source_hash, self.target_hash());
        let fill = |out: &mut dyn Write| {
            let state = write_hashed(pattern, &mut *out, &Control::new())?;
            Ok(writeln!(out, "#C {label} state={state}")?)
        };
        let outcome = self.schedule.time(|| replace(&self.path, fill));
        outcome.map(|()| self.saved = Some(pattern.generation()))
    }

    /// Removes the comment that marks a checkpoint, so that one opened as a pattern does not pass it on.
    pub fn remove_label(pattern: &mut Pattern) {
        if pattern.comments().iter().any(|comment| Label::of(comment).is_some()) {
            Arc::make_mut(&mut pattern.description).comments.retain(|comment| Label::of(comment).is_none());
            pattern.source.iter_mut().for_each(|source| Arc::make_mut(source).unread.push("checkpoint label"));
        }
    }
}
