//! The start of an apgcode, which says what kind of object it names.

/// What a code's prefix says of its object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prefix {
    StillLife { population: u64 },
    Oscillator { period: u64 },
    Spaceship { period: u64 },
}

impl Prefix {
    pub fn of(code: &str) -> Option<Self> {
        let (kind, number) = code.split_once('_')?.0.split_at_checked(2)?;
        match (kind, number.parse().ok()?) {
            ("xs", population) => Some(Self::StillLife { population }),
            ("xp", period) => Some(Self::Oscillator { period }),
            ("xq", period) => Some(Self::Spaceship { period }),
            _ => None,
        }
    }
}

/// Whether some text is meant as an apgcode, and is not a file's name or a sentence that starts with one.
pub(crate) fn is_apgcode(text: &[u8]) -> bool {
    let is_word = |text: &str| !text.contains(|character: char| character.is_whitespace() || "./,".contains(character));
    text.starts_with(b"x") && str::from_utf8(text).is_ok_and(|text| Prefix::of(text).is_some() && is_word(text))
}
