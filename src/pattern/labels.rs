//! LifeViewer's labels, which stand in comments as `[[ LABEL X Y ZOOM "text" ]]`.
//!
//! Their coordinates count from the top-left corner of the file's rows. So the description remembers where that is, and the
//! comments are rewritten when the pattern is turned, or is saved from another corner.

use std::borrow::Cow;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive};

use super::{Description, Pattern};
use crate::base::{Error, Integer, Offset, Result, Symmetry, quote};

/// The commands that start with points, and how many each has.
const WITH_POINTS: [(&str, usize); 3] = [("LABEL", 1), ("LABELTARGET", 1), ("ARROW", 2)];
/// Those that start with a velocity.
const WITH_VELOCITY: [&str; 2] = ["LABELTRACK", "ARROWTRACK"];

/// Some text that is centred on a cell. It parses from `X,Y,TEXT`, in which `\n` starts a new line.
///
/// ```
/// let marked: hashlife::Pattern = "#C [[ LABEL 1 -2 8 \"blinker\" ]]\n3o!".parse()?;
/// assert_eq!(marked.shifted(&10.into(), &0.into())?.labels(), ["11,-2,blinker".parse()?]);
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The cell's column.
    pub x: Integer,
    /// Its row.
    pub y: Integer,
    /// It may have several lines.
    pub text: String,
}

impl FromStr for Label {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.splitn(3, ',').collect::<Vec<_>>()[..] {
            [x, y, text] => Ok(Self { x: x.parse()?, y: y.parse()?, text: text.replace("\\n", "\n") }),
            _ => Err(Error::invalid(format!("{} is not a label; write it like 10,-5,input", quote(text)))),
        }
    }
}

/// A word of a script, or a string with its quotes.
struct Word<'a> {
    text: &'a str,
    line: usize,
    bytes: Range<usize>,
}

/// All that stand between `[[` and `]]`, which may be on different lines.
fn script(comments: &[String]) -> Vec<Word<'_>> {
    let (mut words, mut is_open) = (Vec::new(), false);
    for (line, comment) in comments.iter().enumerate() {
        let mut rest = comment.trim_start();
        while !rest.is_empty() {
            let string =
                rest.strip_prefix('"').filter(|_| is_open).and_then(|inside| inside.find('"')).map(|end| end + 2);
            let (text, after) = rest.split_at(string.or(rest.find(char::is_whitespace)).unwrap_or(rest.len()));
            match text {
                "[[" | "]]" => is_open = text == "[[",
                _ if is_open => {
                    words.push(Word { text, line, bytes: comment.len() - rest.len()..comment.len() - after.len() })
                }
                _ => {}
            }
            rest = after.trim_start();
        }
    }
    words
}

fn point(words: &[Word<'_>]) -> Option<[f64; 2]> {
    let number = |place: usize| words.get(place)?.text.parse().ok().filter(|number: &f64| number.is_finite());
    Some([number(0)?, number(1)?])
}

impl Description {
    pub(super) fn has_labels(&self) -> bool {
        let mentions = |comment: &String| comment.contains("LABEL") || comment.contains("ARROW");
        let has_points = |word: &Word<'_>| WITH_POINTS.iter().any(|&(command, _)| command == word.text);
        self.comments.iter().any(mentions) && script(&self.comments).iter().any(has_points)
    }

    /// With its labels turned about the cell (0, 0) and then shifted, and counted from a new corner.
    fn moved(&self, symmetry: Symmetry, shift: &Offset, corner: Offset) -> Self {
        let Symmetry { transpose, flip_x, flip_y } = symmetry;
        let Offset { x, y } = self.label_origin.clone();
        let (x, y) = if transpose { (y, x) } else { (x, y) };
        let offset = Offset::new(if flip_x { -x } else { x }, if flip_y { -y } else { y }).plus(shift).minus(&corner);
        let offset = [offset.x, offset.y].map(|along| along.to_f64().unwrap_or(0.0));
        let (words, mut changes) = (script(&self.comments), Vec::new());
        let turned = |pair: usize| if transpose { [pair + 1, pair] } else { [pair, pair + 1] };
        for (place, word) in words.iter().enumerate() {
            let points = WITH_POINTS.iter().find(|(command, _)| *command == word.text).map_or(0, |&(_, points)| points);
            for pair in (0..points).map(|number| place + 1 + 2 * number) {
                let Some([x, y]) = words.get(pair..).and_then(point) else { break };
                let (x, y) = if transpose { (y, x) } else { (x, y) };
                let moved = [if flip_x { -x } else { x } + offset[0], if flip_y { -y } else { y } + offset[1]];
                changes.extend([pair, pair + 1].into_iter().zip(moved.map(|along| (along + 0.0).to_string())));
            }
            let is_number =
                |word: &Word<'_>| word.text.starts_with(|first: char| first.is_ascii_digit() || "-.".contains(first));
            if WITH_VELOCITY.contains(&word.text)
                && words.get(place + 1..place + 3).is_some_and(|pair| pair.iter().all(is_number))
            {
                let signed = |(from, flips): (usize, bool)| match words[from].text {
                    text if !flips || text == "0" => text.to_owned(),
                    text => text.strip_prefix('-').map_or(format!("-{text}"), str::to_owned),
                };
                changes.extend((place + 1..).zip(turned(place + 1).into_iter().zip([flip_x, flip_y]).map(signed)));
            }
        }
        let mut comments = self.comments.clone();
        for (word, text) in changes.into_iter().rev().map(|(place, text)| (&words[place], text)) {
            comments[word.line].replace_range(word.bytes.clone(), &text);
        }
        Self { comments, label_origin: corner, ..self.clone() }
    }
}

impl Pattern {
    /// The labels that its comments give LifeViewer, each at the nearest cell. They move with the pattern when that is turned or shifted.
    pub fn labels(&self) -> Vec<Label> {
        let (words, origin) = (script(self.comments()), &self.description.label_origin);
        let label = |place: usize| {
            let [x, y] = point(&words[place + 1..])?.map(|along| BigInt::from_f64(along.round()));
            // The zoom comes first, and perhaps the word FIXED.
            let text = words
                .get(place + 4..)?
                .iter()
                .take(2)
                .find_map(|word| word.text.strip_prefix('"')?.strip_suffix('"'))?;
            Some(Label { x: Integer(x? + &origin.x), y: Integer(y? + &origin.y), text: text.replace("\\n", "\n") })
        };
        (0..words.len()).filter(|&place| words[place].text == "LABEL").filter_map(label).collect()
    }

    fn corner(&self) -> Offset {
        self.bounding_box().map(|bounds| bounds.corner()).unwrap_or_default()
    }

    /// Notes where a file's rows started. In a format that has none, labels count from the corner of the cells.
    pub(super) fn set_label_origin(&mut self, first_row: Option<Offset>) {
        if self.description.has_labels() {
            Arc::make_mut(&mut self.description).label_origin = first_row.unwrap_or_else(|| self.corner());
        }
    }

    /// Gives it the description of the pattern that it is a turned and shifted copy of.
    pub(super) fn described_as(mut self, original: &Self, symmetry: Symmetry, shift: &Offset) -> Self {
        self.description = match original.description.has_labels() {
            true => original.description.moved(symmetry, shift, self.corner()).into(),
            false => original.description.clone(),
        };
        self
    }

    /// The same, with its labels counted from the corner of its cells, as in a file.
    pub(super) fn with_labels_from_corner(&self) -> Cow<'_, Self> {
        match self.description.has_labels() && self.description.label_origin != self.corner() {
            true => Cow::Owned(self.clone().described_as(self, Symmetry::default(), &Offset::default())),
            false => Cow::Borrowed(self),
        }
    }
}
