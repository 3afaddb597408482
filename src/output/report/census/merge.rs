//! Reads the parts of a census from any number of files, within limits, and adds them up.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::io::{self, BufReader, Read};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::read::{census, unreadable, unwrapped};
use crate::base::{Control, Error, Resources, Result};
use crate::pattern::format::decode::Text;
use crate::study::census::Census;
use crate::study::census::ranges::Ranges;

/// The most bytes of memory that a byte of JSON can take once it is parsed, as in a list of empty strings.
const MEMORY_PER_BYTE: u64 = 16;

/// Enough of a file to tell what kind it is.
const START_BYTES: u64 = 4096;

/// The parts of one search, which are merged once all are in hand. So their order does not matter, and a part that
/// was interrupted gives way to the rerun that holds all its soups.
///
/// ```
/// use hashlife::report::CensusParts;
/// use hashlife::{Census, Control, Resources};
///
/// let mut parts = CensusParts::new(Resources::default(), &Control::new());
/// for soups in [0..5, 10..20, 0..10] {
///     let (mut census, mut file) = (Census::new(Default::default())?, Vec::new());
///     census.search(soups, Resources::default(), &Control::new())?;
///     census.write(&mut file)?;
///     parts.read("part.json", &file[..])?;
/// }
/// assert_eq!(parts.merge()?.soups(), 20);
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Debug)]
pub struct CensusParts {
    /// Each with what a message calls it.
    parts: Vec<(String, Census)>,
    bytes_left: u64,
    control: Control,
}

/// Text that ends in an error at a limit on its length, or when told to stop.
struct Limited<'a, R> {
    text: R,
    bytes_left: &'a mut u64,
    control: &'a Control,
}

impl<R: Read> Read for Limited<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.control.stop_reason().map_or(Ok(()), |stop| Err(io::Error::other(stop)))?;
        let bytes = self.text.read(buffer)?;
        *self.bytes_left =
            self.bytes_left.checked_sub(bytes as u64).ok_or_else(|| io::Error::other(Error::OutOfMemory))?;
        Ok(bytes)
    }
}

/// Refuses the files that people mistake for a census.
fn check_start(start: &[u8]) -> Result<()> {
    let holds = |word: &[u8]| memchr::memmem::find(start, word).is_some();
    let cause = match start.trim_ascii_start().first() {
        None | Some(b'{') => return Ok(()),
        _ if holds(b"{\"schema\"") => return Err(Error::invalid("text stands before the census's `{`").at_line(1)),
        _ if [&b"apgcode"[..], b"@CENSUS", b"xs4_33"].into_iter().any(holds) => {
            "this is a table of objects, as Catagolue and apgsearch give, which does not say which soups it holds"
        }
        _ => "this is not a census",
    };
    Err(Error::invalid(format!("{cause}; only what `hashlife census` saves can be merged")).at_line(1))
}

impl CensusParts {
    /// With no parts yet. All their text together may take a sixteenth of the memory.
    pub fn new(resources: Resources, control: &Control) -> Self {
        Self { parts: Vec::new(), bytes_left: resources.memory() / MEMORY_PER_BYTE, control: control.clone() }
    }

    /// Reads a file of one or more parts, gzipped or not. An error from [`merge`](Self::merge) calls it by `name`.
    pub fn read(&mut self, name: &str, source: impl Read) -> Result<()> {
        let mut text =
            Limited { text: Text::new(source)?.reader, bytes_left: &mut self.bytes_left, control: &self.control };
        let mut start = Vec::new();
        text.by_ref().take(START_BYTES).read_to_end(&mut start).map_err(unwrapped)?;
        check_start(&start)?;
        let text = BufReader::new(start.chain(text));
        let before = self.parts.len();
        for (document, place) in serde_json::Deserializer::from_reader(text).into_iter().zip(1u64..) {
            let within = if place == 1 { String::new() } else { format!("census {place} of the file") };
            let part = census(document.map_err(unreadable)?).map_err(|error| naming(&within, error))?;
            let separator = if name.is_empty() || within.is_empty() { "" } else { ": " };
            self.parts.push((format!("{name}{separator}{within}"), part));
        }
        if self.parts.len() == before { Err(Error::invalid("the file is empty, and holds no census")) } else { Ok(()) }
    }

    /// Their sum. It fails if their options differ from the first's, or if no choice of them holds each soup just once.
    pub fn merge(mut self) -> Result<Census> {
        let (_, first) = self.parts.first().ok_or_else(|| Error::invalid("there is no census to merge"))?;
        let empty = Census::new(first.options().clone())?;
        self.parts.sort_by_key(|(_, part)| Reverse(part.soups()));
        let sum_after = |leading: Vec<usize>| {
            let mut whole = empty.clone();
            for (name, part) in leading.iter().map(|&place| &self.parts[place]).chain(&self.parts) {
                self.control.check()?;
                whole.merge(part).map_err(|error| naming(name, error))?;
            }
            Ok(whole)
        };
        sum_after(Vec::new()).or_else(|error| self.exact_cover()?.map_or(Err(error), sum_after))
    }

    /// The places of some parts that share no soup, and between them hold all that the others do.
    fn exact_cover(&self) -> Result<Option<Vec<usize>>> {
        let mut all = Ranges::default();
        self.parts.iter().flat_map(|(_, part)| part.ranges()).for_each(|range| all.insert(range.clone()));
        let (mut open, mut seen) = (vec![(Ranges::default(), Vec::new())], FxHashSet::default());
        while let Some((held, chosen)) = open.pop() {
            self.control.check()?;
            let Some(gap) = all.as_slice().iter().flat_map(|range| held.missing_from(range)).next() else {
                return Ok(Some(chosen));
            };
            for (place, (_, part)) in self.parts.iter().enumerate() {
                let starts_there = part.ranges().first().is_some_and(|range| range.start == gap.start);
                if starts_there && part.ranges().iter().all(|range| held.within(range).next().is_none()) {
                    let mut held = held.clone();
                    part.ranges().iter().for_each(|range| held.insert(range.clone()));
                    if seen.insert(FxBuildHasher.hash_one(&held)) {
                        open.push((held, [&chosen[..], &[place]].concat()));
                    }
                }
            }
        }
        Ok(None)
    }
}

fn naming(name: &str, error: Error) -> Error {
    if name.is_empty() { error } else { Error::invalid(format!("{name}: {error}")) }
}

impl Census {
    /// Reads what [`write`](Self::write) wrote, gzipped or not. Several in a row are [merged](Self::merge).
    ///
    /// ```
    /// use hashlife::{Census, Control, Resources};
    ///
    /// let (mut census, mut file) = (Census::new(Default::default())?, Vec::new());
    /// census.search(0..10, Resources::default(), &Control::new())?;
    /// census.write(&mut file)?;
    /// assert_eq!(Census::read(&file[..])?, census);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn read(source: impl Read) -> Result<Self> {
        let mut parts = CensusParts::new(Resources::default().with_memory(Resources::most_memory()), &Control::new());
        parts.read("", source)?;
        parts.merge()
    }
}
