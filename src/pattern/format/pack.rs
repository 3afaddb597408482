//! A pattern as bytes that need no other file.
//!
//! The first line is `hashlife pack`, the version, a length and the rule. A rule file of that many bytes
//! follows, if the rule needs one, then the pattern as macrocell, and last a line `end`.

use std::io::Write;

use super::{LoadOptions, macrocell};
use crate::base::{Error, Result, quote};
use crate::pattern::Pattern;
use crate::rule::Rule;

const MARK: &str = "hashlife pack ";
const VERSION: &str = "1";
/// Macrocell that was cut short would read as another pattern.
const END: &[u8] = b"end\n";

fn damaged() -> Error {
    Error::invalid("this is not a whole packed pattern")
}

/// The rule of a pack, and its macrocell.
fn read_rule(bytes: &[u8]) -> Result<(Rule, &[u8])> {
    let (line, rest) = bytes.split_at(memchr::memchr(b'\n', bytes).ok_or_else(damaged)?);
    let fields = str::from_utf8(line).ok().and_then(|line| line.strip_prefix(MARK)).ok_or_else(damaged)?;
    let (version, fields) = fields.split_once(' ').ok_or_else(damaged)?;
    if version != VERSION {
        return Err(Error::invalid(format!("this pack is of version {}, from a later release", quote(version))));
    }
    let (length, name) = fields.split_once(' ').ok_or_else(damaged)?;
    let parts = length.parse().ok().and_then(|length| rest[1..].split_at_checked(length));
    let (file, cells) = parts.ok_or_else(damaged)?;
    let rule = match file {
        [] => name.parse()?,
        _ => Rule::read(file)?.on_grid_in(name)?,
    };
    Ok((rule, cells.strip_suffix(END).ok_or_else(damaged)?))
}

impl Pattern {
    /// Writes all of the pattern, its rule file included, for another process or machine to [`unpack`](Self::unpack).
    /// Every later release reads it.
    ///
    /// ```
    /// use hashlife::{LoadOptions, Pattern, Rule};
    ///
    /// let file = "@RULE Fuse\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:reflect\n1,2,1,2";
    /// let fuse = Pattern::read("B3A!".as_bytes(), &LoadOptions::default().with_rule(Rule::read(file.as_bytes())?))?;
    /// let mut bytes = Vec::new();
    /// fuse.pack(&mut bytes)?;
    /// assert_eq!(Pattern::unpack(&bytes, &LoadOptions::default())?, fuse);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn pack(&self, mut out: impl Write) -> Result<()> {
        let file = self.rule().as_file().unwrap_or_default();
        write!(out, "{MARK}{VERSION} {} {}\n{file}", file.len(), self.rule())?;
        self.with_labels_from_corner().write_by(&mut out, &self.control(), macrocell::write_without_rule_file)?;
        Ok(out.write_all(END)?)
    }

    /// Reads what [`pack`](Self::pack) wrote. Of the options, only the resources and the control count.
    pub fn unpack(bytes: &[u8], options: &LoadOptions) -> Result<Self> {
        let (rule, cells) = read_rule(bytes)?;
        let plain = LoadOptions::default().with_resources(options.resources).with_control(options.control.clone());
        Self::read(cells, &LoadOptions { known_rules: vec![rule], ..plain })
    }
}
