//! One bit plane of a soup's grid: a fixed square some 6,000 cells wide, of which only the pages in use have memory.
//!
//! It is cut into upright *strips* of 24 columns, and those into *groups* of four rows. A row of a strip is a word, with
//! room for a halo on each side. A strip has four arrays, and array i has row i of each group:
//!
//! ```text
//!            group 0   group 1   group 2
//! array 0    row 0     row 4     row 8    ...          word:  31..28   27..4      3..0
//! array 1    row 1     row 5     row 9                        empty    24 cells   empty
//! ```
//!
//! So eight words from each array are 32 rows from any group on, and the rows above and below a vector are other vectors.

use std::ops::Range;

/// The generations in a stride. It is also the width of a halo and the height of a group.
pub(crate) const STRIDE: usize = 4;
/// The columns of a strip.
pub(crate) const WIDTH: usize = 32 - 2 * STRIDE;
pub(crate) const STRIPS: usize = 256;
pub(crate) const GROUPS: usize = STRIPS * WIDTH / STRIDE;
/// The groups of a window, without its halo.
pub(crate) const WINDOW_GROUPS: usize = 6;
/// The most cells that are read or erased at once.
pub(crate) const RUN: usize = 2 * WIDTH;

const COLUMNS: u32 = ((1 << WIDTH) - 1) << STRIDE;
/// A window without its halo, in each of its arrays.
pub(super) const INSIDE: [u32; 8] = [0, COLUMNS, COLUMNS, COLUMNS, COLUMNS, COLUMNS, COLUMNS, 0];
/// The words from one array to the next. The spare ones keep the arrays in different sets of the processor's cache.
const PITCH: usize = GROUPS + 80;
const STRIP_WORDS: usize = STRIDE * PITCH;

/// A square of 24×24 cells of a strip, by its first group. It is never at an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct WindowIndex {
    pub strip: u16,
    pub group: u16,
}

impl WindowIndex {
    /// The place of the first word of its halo, in its own strip.
    #[inline(always)]
    fn first_word(self) -> usize {
        usize::from(self.strip) * STRIP_WORDS + usize::from(self.group) - 1
    }
}

/// Some cells of a window, by array and group.
pub(crate) struct Window {
    index: WindowIndex,
    words: [[u32; 8]; STRIDE],
}

impl Window {
    /// `combine` gives each word from those of two planes.
    #[inline]
    pub fn of(planes: [&Strips; 2], index: WindowIndex, combine: impl Fn(u32, u32) -> u32) -> Self {
        let [first, second] = planes.map(|plane| plane.around(index));
        let array = |array: usize| {
            let (first, second) = (first(array)[1], second(array)[1]);
            std::array::from_fn(|lane| combine(first[lane], second[lane]) & INSIDE[lane])
        };
        Self { index, words: std::array::from_fn(array) }
    }

    pub fn population(&self) -> usize {
        self.words.as_flattened().iter().map(|row| row.count_ones()).sum::<u32>() as usize
    }

    /// A bit for each column that has a cell.
    pub fn columns(&self) -> u32 {
        self.words.as_flattened().iter().fold(0, |all, row| all | row)
    }

    /// Those in one of its groups, which are counted with its halo.
    pub fn cells_in(&self, group: usize) -> impl Iterator<Item = (i64, i64)> {
        (0..STRIDE).flat_map(move |array| self.row(group, array))
    }

    pub fn any_cell(&self) -> Option<(i64, i64)> {
        let words = (0..)
            .zip(self.words.as_flattened())
            .fold(0u32, |words, (place, &word)| words | u32::from(word != 0) << place);
        let word = words.checked_ilog2()? as usize;
        self.row(word % 8, word / 8).next()
    }

    fn row(&self, group: usize, array: usize) -> impl Iterator<Item = (i64, i64)> {
        let y = (usize::from(self.index.group) + group - 1) * STRIDE + array;
        cells_of(self.index.strip.into(), y, self.words[array][group])
    }
}

fn cells_of(strip: usize, y: usize, word: u32) -> impl Iterator<Item = (i64, i64)> {
    crate::tree::store::ones(word).map(move |bit| ((strip * WIDTH + bit - STRIDE) as i64, y as i64))
}

/// Cells lie at coordinates from 0 up.
pub(crate) struct Strips(Vec<u32>);

impl Default for Strips {
    fn default() -> Self {
        Self(vec![0; STRIPS * STRIP_WORDS])
    }
}

/// The place of a cell's word, and the cell's bit in that.
#[inline(always)]
fn locate(x: i64, y: i64) -> (usize, usize) {
    let (x, y) = (usize::from(x as u16), usize::from(y as u16));
    (x / WIDTH * STRIP_WORDS + y % STRIDE * PITCH + y / STRIDE, x % WIDTH + STRIDE)
}

impl Strips {
    /// For one array of a window, its words in the strip to the west, in its own and in that to the east.
    #[inline(always)]
    pub(super) fn around(&self, index: WindowIndex) -> impl Fn(usize) -> [[u32; 8]; 3] {
        let words = &self.0[index.first_word() - STRIP_WORDS..][..3 * STRIP_WORDS - PITCH + 8];
        #[inline(always)]
        move |array| {
            [0, 1, 2].map(|strip| *words[strip * STRIP_WORDS + array * PITCH..].first_chunk().unwrap_or(&[0; 8]))
        }
    }

    /// The same for all four arrays, in its own strip.
    #[inline(always)]
    pub(super) fn words_at(&mut self, index: WindowIndex) -> [&mut [u32; 8]; STRIDE] {
        let arrays = self.0[index.first_word()..][..STRIP_WORDS].as_chunks_mut::<PITCH>().0.first_chunk_mut::<STRIDE>();
        let arrays = arrays.unwrap_or_else(|| unreachable!("a strip has four arrays"));
        arrays.each_mut().map(|array| &mut array.as_chunks_mut().0[0])
    }

    /// Each array's words for some groups of a strip.
    #[inline]
    pub fn words(&self, strip: usize, groups: &Range<usize>) -> [&[u32]; STRIDE] {
        std::array::from_fn(|array| &self.0[strip * STRIP_WORDS + array * PITCH..][groups.clone()])
    }

    /// Gives those the words of another plane, or none.
    pub fn replace(&mut self, strip: usize, groups: &Range<usize>, source: Option<&Self>) {
        for array in 0..STRIDE {
            let words = &mut self.0[strip * STRIP_WORDS + array * PITCH..][groups.clone()];
            match source {
                Some(source) => words.copy_from_slice(source.words(strip, groups)[array]),
                None => words.fill(0),
            }
        }
    }

    /// The cells in some groups of a strip, in no particular order.
    pub fn cells(&self, strip: usize, groups: &Range<usize>) -> impl Iterator<Item = (i64, i64)> {
        let rows = groups.start * STRIDE..groups.end * STRIDE;
        rows.flat_map(move |y| cells_of(strip, y, self.0[strip * STRIP_WORDS + y % STRIDE * PITCH + y / STRIDE]))
    }

    /// A cell of the first of some groups that has any. It drops the groups before that one.
    #[inline]
    pub fn next_cell(&self, strip: usize, groups: &mut Range<usize>) -> Option<(i64, i64)> {
        let [a, b, c, d] = self.words(strip, groups);
        let skipped = a.iter().zip(b).zip(c.iter().zip(d)).position(|((a, b), (c, d))| a | b | c | d != 0)?;
        groups.start += skipped;
        let rows = [a, b, c, d].map(|words| words[skipped]);
        let array =
            (0..STRIDE).fold(0u32, |arrays, array| arrays | u32::from(rows[array] != 0) << array).trailing_zeros();
        cells_of(strip, groups.start * STRIDE + array as usize, rows[array as usize % STRIDE]).next()
    }

    pub fn has(&self, x: i64, y: i64) -> bool {
        let (word, bit) = locate(x, y);
        self.0[word] >> bit & 1 != 0
    }

    #[inline]
    pub fn toggle(&mut self, x: i64, y: i64) {
        let (word, bit) = locate(x, y);
        self.0[word] ^= 1 << bit;
    }

    /// The [`RUN`] cells of a row that start at a column, from the lowest bit up.
    #[inline]
    pub fn run(&self, left: i64, y: i64) -> u64 {
        let (word, bit) = locate(left, y);
        let words = &self.0[word..][..2 * STRIP_WORDS + 1];
        let [west, middle, east] = [0, 1, 2].map(|strip| u64::from(words[strip * STRIP_WORDS]));
        ((west | middle << WIDTH) >> bit | east << (RUN - bit)) & ((1 << RUN) - 1)
    }

    /// Removes some cells of such a run.
    #[inline]
    pub fn erase(&mut self, left: i64, y: i64, cells: u64) {
        let (word, bit) = locate(left, y);
        let words = &mut self.0[word..][..2 * STRIP_WORDS + 1];
        words[0] &= !((cells << bit) as u32);
        words[STRIP_WORDS] &= !((cells << bit >> WIDTH) as u32);
        words[2 * STRIP_WORDS] &= !((cells >> (RUN - bit)) as u32);
    }

    /// The strips that some columns cross, each with the bits of its share of them.
    pub fn crossed_by(columns: Range<i64>) -> impl Iterator<Item = (usize, u32)> {
        const SIDE: i64 = WIDTH as i64;
        (columns.start / SIDE..(columns.end + SIDE - 1) / SIDE).map(move |strip| {
            let [start, end] =
                [columns.start, columns.end].map(|x| (x - strip * SIDE).clamp(0, SIDE) as usize + STRIDE);
            (strip as usize, (1 << end) - (1 << start))
        })
    }
}
