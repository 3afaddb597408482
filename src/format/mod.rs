//! Reading and writing patterns, with a file for each format.

pub(crate) mod apgcode;
#[cfg(feature = "save")]
mod checkpoint;
#[cfg(feature = "save")]
pub(crate) mod draft;
mod header;
mod life106;
mod lines;
mod macrocell;
mod mcell;
mod pack;
mod picture;
pub(crate) mod rle;
mod rule_file;
mod runs;
#[cfg(feature = "save")]
pub(crate) mod schedule;
mod script;
mod sniff;
mod states;
mod tags;
pub(crate) mod text;
mod write;

use std::io::Read;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use crate::control::Control;
use crate::error::{Error, Result, quote};
use crate::geometry::Offset;
use crate::pattern::Pattern;
use crate::resources::Resources;
use crate::rule::Rule;
use crate::store::Store;
use crate::tree::{Canvas, State};
use header::Header;
use lines::Lines;
use sniff::Syntax;
pub use write::Format;
#[cfg(feature = "save")]
pub use {checkpoint::Checkpoint, draft::Draft};

/// How to load a pattern.
///
/// ```
/// use hashlife::{LoadOptions, Pattern, Resources};
///
/// let options = LoadOptions::default()
///     .with_rule("HighLife".parse()?)
///     .with_resources(Resources::default().with_threads(1))
///     .with_control(hashlife::Control::new());
/// let pattern = Pattern::read("x = 3, y = 1, rule = B3/S23\n3o!".as_bytes(), &options)?;
/// assert_eq!(pattern.rule().to_string(), "B36/S23");
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    pub(crate) rule: Option<Rule>,
    rule_folders: Vec<PathBuf>,
    keeps_states: bool,
    /// The rules that are meant if the file has their names.
    pub(crate) known_rules: Vec<Rule>,
    pub(crate) resources: Resources,
    pub(crate) control: Control,
}

impl LoadOptions {
    /// Uses this rule, whatever the file says.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    /// Adds a folder in which to seek the file's rule, after those added before. See [`Rule::find`].
    #[must_use]
    pub fn with_rule_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.rule_folders.push(folder.into());
        self
    }

    /// Runs a History rule [with all its states](Rule::with_all_states). Otherwise only its live cells
    /// run, unless the file has state 6.
    #[must_use]
    pub fn with_all_states(self) -> Self {
        Self { keeps_states: true, ..self }
    }

    /// Sets the limits for loading the pattern, and for running it.
    #[must_use]
    pub fn with_resources(self, resources: Resources) -> Self {
        Self { resources, ..self }
    }

    /// Lets a long load be stopped.
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// The rule that a file means by some text. It is never taken for a path.
    pub(crate) fn rule_named(&self, text: &str) -> Result<Rule> {
        let (name, grid) = text.split_once(':').unwrap_or((text, ""));
        match self.known_rules.iter().rfind(|rule| rule.unbounded().to_string() == name.trim()) {
            Some(known) => Rule::completed(Ok(known.clone()), text, grid),
            None => Rule::find_named(text, &self.rule_folders),
        }
    }
}

impl Pattern {
    /// Reads RLE, macrocell, a picture or matrix, Life 1.05, Life 1.06 or MCell, gzipped or not, told apart
    /// by content. See [`LoadOptions`] for an example, and [`notes`](Self::notes) for warnings.
    pub fn read(source: impl Read, options: &LoadOptions) -> Result<Self> {
        let mut lines = Lines::new(source, options.resources.memory(), options.control.clone())?;
        read_lines(&mut lines, options).map_err(|error| error.at_line(lines.number()))
    }

    /// The pattern that an apgcode names, with its top-left corner at the origin, or centred on a grid.
    ///
    /// ```
    /// let block = hashlife::Pattern::from_apgcode("xs4_33", &Default::default())?;
    /// assert_eq!(block, "2o$2o!".parse()?);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn from_apgcode(code: &str, options: &LoadOptions) -> Result<Self> {
        let cells = apgcode::decode(code)?;
        let (width, height) =
            cells.iter().fold((0, 0), |(width, height), &(x, y)| (width.max(x + 1), height.max(y + 1)));
        let mut pattern = Self::painted(width, height, options, |canvas, _| {
            cells.iter().try_for_each(|&(x, y)| canvas.paint(x.into(), y.into(), 1))
        })?;
        Arc::make_mut(&mut pattern.description).name = Some(code.to_owned());
        Ok(pattern)
    }

    /// A pattern of a known size and no stated position, placed as an RLE would be.
    pub(crate) fn painted(
        width: i64,
        height: i64,
        options: &LoadOptions,
        paint: impl FnOnce(&mut Canvas<'_>, &Rule) -> Result<()>,
    ) -> Result<Self> {
        let (mut store, header) = (Store::new(options.resources)?, Header::new(options)?);
        let rule = header.effective_rule();
        let origin = rule.grid().map(|_| Offset::new(-(width / 2), -(height / 2)));
        let mut canvas = Canvas::new(&mut store, &origin.unwrap_or_default()).with_planes(rule.planes());
        paint(&mut canvas, &rule)?;
        let tree = canvas.finish()?;
        Ok(Self { notes: header.notes, ..Self::new(store, State { tree, generation: 0u8.into() }, rule)? })
    }
}

fn read_lines(lines: &mut Lines<'_>, options: &LoadOptions) -> Result<Pattern> {
    let (mut store, mut header) = (Store::new(options.resources)?, Header::new(options)?);
    let (syntax, titles) = sniff::sniff(lines, header.effective_rule().has_many_states())?;
    if let Some(title) = titles.first() {
        header.note(format!("the text above the pattern, from {}, was read as a comment", quote(title)));
    }
    titles.iter().for_each(|title| header.comment(title.as_bytes()));
    let read = match syntax {
        Syntax::Rle => rle::read,
        Syntax::Macrocell => macrocell::read,
        Syntax::Picture => picture::read_picture,
        Syntax::Life105 => picture::read_life_105,
        Syntax::Life106 => life106::read,
        Syntax::MCell => mcell::read,
    };
    store.obey(Some(options.control.clone()));
    let tree = read(lines, &mut header, &mut store)?;
    store.obey(None);
    header.note_unused_rule();
    let rule = header.effective_rule();
    let pattern = Pattern::new(store, State { tree, generation: header.generation }, rule)?;
    Ok(Pattern { description: header.description.into(), notes: header.notes, ..pattern })
}

impl FromStr for Pattern {
    type Err = Error;

    /// Reads the text of a file, with the default options.
    fn from_str(text: &str) -> Result<Self> {
        Self::read(text.as_bytes(), &LoadOptions::default())
    }
}
