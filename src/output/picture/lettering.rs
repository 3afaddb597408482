//! Lines of text in an image, and their pixels. The font is DejaVu Sans Mono.

use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef, GlyphId, point};

use super::theme::Ink;
use crate::base::{Error, Result, quote};

/// A letter's width as a share of the font's size, and the share of a line that is above its baseline.
const ADVANCE: f32 = 0.602;
const ASCENT: f32 = 0.75;

static FACE: LazyLock<Option<FontRef<'static>>> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans_mono::regular()).ok());

/// The two sizes of lettering. In each, all characters are equally wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Font {
    Title,
    Caption,
}

impl Font {
    /// A character's width and height.
    pub fn size(self) -> (usize, usize) {
        match self {
            Self::Title => (11, 24),
            Self::Caption => (9, 20),
        }
    }

    /// The font's size in pixels, and how far the baseline is below the top of a line.
    pub fn em_and_ascent(self, zoom: usize) -> (f32, f32) {
        let (width, height) = self.size();
        ((width * zoom) as f32 / ADVANCE, (height * zoom) as f32 * ASCENT)
    }
}

/// A line of text, by its top-left corner. It hides what is behind it.
#[derive(Clone, Debug)]
pub(super) struct Lettering {
    pub text: String,
    pub font: Font,
    pub left: usize,
    pub top: usize,
}

/// An accent that is typed after its letter.
fn is_combining(character: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&character)
}

/// The width of some text, in characters.
pub(super) fn columns(text: &str) -> usize {
    text.chars().filter(|&character| !is_combining(character)).count()
}

/// With white space and control characters as plain spaces, but for line breaks.
pub(super) fn printable(text: &str) -> String {
    text.trim().replace(|c: char| c != '\n' && (c.is_control() || c.is_whitespace()), " ")
}

fn glyph(character: char) -> Option<GlyphId> {
    // Scripts such as Arabic, whose letters join or run from right to left, need more than a glyph for each.
    let is_simple = matches!(character, ..'\u{590}' | '\u{10a0}'..='\u{10ff}' | '\u{1d00}'..'\u{2e80}');
    Some(FACE.as_ref()?.glyph_id(character)).filter(|glyph| is_simple && glyph.0 != 0)
}

pub(super) fn check_lettering(text: &str) -> Result<()> {
    let lacking = |character: char| {
        format!("the font for PNG and GIF has no {}; an SVG can show any text", quote(character.to_string()))
    };
    let missing = printable(text).chars().find(|&character| character != '\n' && glyph(character).is_none());
    missing.map_or(Ok(()), |character| Err(Error::invalid(lacking(character))))
}

impl Lettering {
    /// Its width and height in pixels.
    pub fn size(&self, zoom: usize) -> (usize, usize) {
        let (width, height) = self.font.size();
        (columns(&self.text) * width * zoom, height * zoom)
    }

    /// Its inks, in reading order.
    pub fn pixels(&self, zoom: usize) -> Vec<u8> {
        let ((width, height), (em, ascent)) = (self.size(zoom), self.font.em_and_ascent(zoom));
        let (mut pixels, mut column) = (vec![Ink::PAPER.0; width * height], -1.0);
        let Some(face) = FACE.as_ref() else { return pixels };
        let scale = em * face.height_unscaled() / face.units_per_em().unwrap_or(1.0);
        for character in self.text.chars() {
            column += f32::from(!is_combining(character));
            let place = point(column * (self.font.size().0 * zoom) as f32, ascent);
            let placed = glyph(character).map(|glyph| glyph.with_scale_and_position(scale, place));
            let Some(outline) = placed.and_then(|glyph| face.outline_glyph(glyph)) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                let [x, y] =
                    [corner.x as i64 + i64::from(x), corner.y as i64 + i64::from(y)].map(|along| along as usize);
                if x < width && y < height {
                    pixels[y * width + x] = pixels[y * width + x].max(Ink::of_shade(coverage.min(1.0)).0);
                }
            });
        }
        pixels
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_letter_is_drawn_within_its_own_column() {
        for letter in ["W", "×", "Ж", "Ω", "и\u{306}"] {
            let lettering = Lettering { text: format!(" {letter} "), font: Font::Title, left: 0, top: 0 };
            let (pixels, (width, _)) = (lettering.pixels(1), lettering.size(1));
            let inked =
                Vec::from_iter((0..pixels.len()).filter(|&at| pixels[at] > Ink::LIVE.0 / 2).map(|at| at % width / 11));
            assert!(inked.len() > 10 && inked.iter().all(|&column| column == 1), "{letter}");
        }
    }
}
