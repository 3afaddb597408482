//! Reading and writing patterns, with a file for each format.

pub(crate) mod apgcode;
mod apgcode_check;
pub(crate) mod apgcode_prefix;
mod archive;
pub(crate) mod decode;
mod description;
mod detect;
mod header;
mod life106;
pub(crate) mod lifelib_states;
mod lines;
mod macrocell;
mod mcell;
mod pack;
mod plaintext;
pub(crate) mod rle;
mod rule_file;
mod run_lengths;
mod script;
mod stated_rule;
mod states;
mod stream;
mod tags;
mod write;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use super::source::Detail;
use super::states::check_state;
use super::{Pattern, Source};
use crate::base::{Control, Error, Offset, Resources, Result, quote};
use crate::rule::Rule;
use crate::tree::store::Store;
use crate::tree::{Canvas, State, Tree};
use apgcode_check::contradiction;
use archive::Archive;
use detect::Syntax;
use header::Header;
use lines::Lines;
pub(crate) use rule_file::Preference;
pub use stream::PatternStream;
pub use write::Format;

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
    pub(super) rule_folders: Vec<PathBuf>,
    pub(super) keeps_states: bool,
    pub(super) source: Option<PathBuf>,
    /// The rules that are meant if the file has their names.
    pub(crate) known_rules: Vec<Rule>,
    /// The file to read within a zip file.
    member: Option<String>,
    /// The zip file that is being read, whose rule files come before any others.
    archive: Option<Archive>,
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

    /// Has a rule's name stand for this rule, before any file of that name.
    #[must_use]
    pub fn with_known_rule(mut self, rule: Rule) -> Self {
        self.known_rules.push(rule);
        self
    }

    /// Has a History or Super pattern studied [with all its states](Pattern::with_all_states).
    #[must_use]
    pub fn with_all_states(self) -> Self {
        Self { keeps_states: true, ..self }
    }

    /// Names the file that is being read, so that the pattern [cannot replace it](Pattern::check_replacing) with less.
    #[must_use]
    pub fn with_source(self, path: impl AsRef<Path>) -> Self {
        Self { source: path.as_ref().canonicalize().ok(), ..self }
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
    pub(crate) fn rule_named(&self, text: &str, preference: Preference) -> Result<Rule> {
        let name = Rule::split_grid(text).0.trim();
        let found = || Rule::find_named(text, self, preference);
        match self.known_rules.iter().rfind(|rule| rule.unbounded().to_string() == name) {
            Some(known) if preference == Preference::Standard && !known.is_standard_file() => {
                found().or_else(|_| known.on_grid_in(text))
            }
            Some(known) => known.on_grid_in(text),
            None => found(),
        }
    }
}

impl Pattern {
    /// Reads RLE, macrocell, a picture or matrix, Life 1.05, Life 1.06, MCell or an apgcode, gzipped or not, told apart
    /// by content. A zip file gives the one pattern that it holds. See [`LoadOptions`] for an example, and [`notes`](Self::notes) for warnings.
    pub fn read(source: impl Read, options: &LoadOptions) -> Result<Self> {
        Self::read_noting_rule(source, options, &mut None)
    }

    /// Reads a file, and [remembers it](LoadOptions::with_source). The path may go on into a zip file, as in
    /// `loops.zip/large.rle`, to choose one of its patterns.
    pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        let path = path.as_ref();
        let file = path.ancestors().find(|file| file.is_file()).unwrap_or(path);
        let within = path.strip_prefix(file).into_iter().flatten().map(|part| part.to_string_lossy());
        let member = Some(Vec::from_iter(within).join("/")).filter(|member| !member.is_empty());
        Self::read(File::open(file)?, &LoadOptions { member, ..options.clone().with_source(file) })
    }

    /// As [`read`](Self::read). `stated` gets the rule as the file writes it, even if that is overridden or the reading fails.
    pub(crate) fn read_noting_rule(
        mut source: impl Read,
        options: &LoadOptions,
        stated: &mut Option<String>,
    ) -> Result<Self> {
        let mut magic = Vec::new();
        source.by_ref().take(4).read_to_end(&mut magic)?;
        let source = &mut magic.as_slice().chain(source);
        if !archive::MAGIC.iter().any(|zip| magic == *zip) {
            return match options.member {
                None => Self::read_text(source, options, stated),
                Some(_) => Err(Error::invalid("the path goes on past a file that is no zip file")),
            };
        }
        let archive = Archive::read(source, options.resources.memory())?.choose(options.member.as_deref())?;
        let options = &LoadOptions { archive: Some(archive.clone()), ..options.clone() };
        let mut pattern = archive.with_file(&archive.chosen, |file| Self::read_text(file, options, stated))?;
        pattern
            .notes
            .extend(archive.scripts().map(|scripts| format!("the zip file also holds {scripts}; no script is run")));
        pattern.source.iter_mut().for_each(|source| Arc::make_mut(source).unread.push("other files"));
        Ok(pattern)
    }

    fn read_text(source: &mut dyn Read, options: &LoadOptions, stated: &mut Option<String>) -> Result<Self> {
        let mut lines = Lines::new(source, options.resources.memory(), options.control.clone())?;
        let pattern = build(options, |header, store| {
            let tree = read_lines(&mut lines, header, store);
            *stated = header.rule.text().map(str::to_owned);
            tree
        });
        pattern.map_err(|error| error.at_line(lines.number()))
    }

    /// The pattern that an apgcode names, with its top-left corner at the origin, or centred on a grid.
    pub(crate) fn from_apgcode(code: &str, options: &LoadOptions) -> Result<Self> {
        build(options, |header, store| apgcode::paint(code, header, store))
    }

    /// The pattern of a rectangle of states in reading order, `width` to a row. Its top-left corner is at the
    /// origin, or it is centred on a grid.
    ///
    /// ```
    /// let glider = hashlife::Pattern::from_rows(3, &[0, 1, 0, 0, 0, 1, 1, 1, 1], &Default::default())?;
    /// assert_eq!(glider, "bo$2bo$3o!".parse()?);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn from_rows(width: usize, states: &[u8], options: &LoadOptions) -> Result<Self> {
        if !states.len().is_multiple_of(width) {
            return Err(Error::invalid(format!("{} states do not make whole rows of {width}", states.len())));
        }
        let rows = states.chunks(width.max(1));
        Self::painted(width as i64, rows.len() as i64, options, |canvas, rule| {
            check_state(rule, states.iter().copied().max().unwrap_or(0))?;
            for (y, row) in (0..).zip(rows) {
                options.control.check()?;
                let mut x = 0;
                for run in row.chunk_by(|a, b| a == b) {
                    if run[0] != 0 {
                        canvas.paint_run(run[0], x, y, run.len() as u64)?;
                    }
                    x += run.len() as i128;
                }
            }
            Ok(())
        })
    }

    /// A pattern of a known size and no stated position, placed as an RLE would be.
    pub(crate) fn painted(
        width: i64,
        height: i64,
        options: &LoadOptions,
        paint: impl FnOnce(&mut Canvas<'_>, &Rule) -> Result<()>,
    ) -> Result<Self> {
        build(options, |header, store| {
            let origin = header.grid().map(|_| Offset::new(-(width / 2), -(height / 2)));
            let mut canvas = Canvas::new(store, &origin.unwrap_or_default());
            paint(&mut canvas, &header.effective_rule())?;
            canvas.finish()
        })
    }
}

/// The pattern whose cells `read` gives, with all that it puts in the header.
fn build(options: &LoadOptions, read: impl FnOnce(&mut Header, &mut Store) -> Result<Tree>) -> Result<Pattern> {
    let (mut store, mut header) = (Store::new(options.resources)?, Header::new(options));
    store.replace_control(Some(options.control.clone()));
    let tree = read(&mut header, &mut store)?;
    let (rule, tree) = header.finish(&mut store, tree)?;
    store.replace_control(None);
    let is_rule_stated = header.rule.text().is_some_and(|text| !text.parse().is_ok_and(|rule: Rule| rule.is_life()));
    let mut pattern = Pattern::new(store, State { tree, generation: header.generation }, rule)?;
    (pattern.description, pattern.notes) = (header.description.into(), header.notes);
    pattern.keeps_states = options.keeps_states;
    pattern.set_label_origin(header.first_row);
    if let Some(code) = &header.apgcode {
        pattern.notes.extend(contradiction(code, &pattern, &options.control)?);
    }
    if let Some(path) = options.source.clone() {
        let is_in_file = |detail: &Detail| match detail {
            Detail::Rule => is_rule_stated,
            Detail::Position => header.position.is_some() || header.has_coordinates,
            Detail::Generation | Detail::Description => true,
        };
        let details = pattern.details().into_iter().filter(is_in_file).collect();
        let description = pattern.description.clone();
        pattern.source = Some(Arc::new(Source { path, unread: header.unread, details, description }));
    }
    Ok(pattern)
}

fn read_lines(lines: &mut Lines<'_>, header: &mut Header, store: &mut Store) -> Result<Tree> {
    let (syntax, titles) = detect::sniff(lines, header.effective_rule().has_many_states(), store.resources().memory())?;
    if let Some(title) = titles.first() {
        header.note(format!("the text above the pattern, from {}, was read as a comment", quote(title)));
    }
    titles.iter().try_for_each(|title| header.comment(title.as_bytes()))?;
    header.has_coordinates = matches!(syntax, Syntax::Macrocell | Syntax::Life105 | Syntax::Life106);
    let read = match syntax {
        Syntax::Rle => rle::read,
        Syntax::Macrocell => macrocell::read,
        Syntax::Picture => plaintext::read_picture,
        Syntax::Life105 => plaintext::read_life_105,
        Syntax::Life106 => life106::read,
        Syntax::MCell => mcell::read,
        Syntax::Apgcode => apgcode::read,
    };
    read(lines, header, store)
}

impl FromStr for Pattern {
    type Err = Error;

    /// Reads the text of a file, with the default options.
    fn from_str(text: &str) -> Result<Self> {
        Self::read(text.as_bytes(), &LoadOptions::default())
    }
}
