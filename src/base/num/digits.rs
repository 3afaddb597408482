//! Numbers for people to read. JSON and CSV always have every digit.

use std::fmt::Display;

/// The most digits that are shown in full.
pub(crate) const IN_FULL: usize = 36;

/// An integer with its digits in groups of three, or if it is huge, its leading digits and its size.
pub fn grouped(number: impl Display) -> String {
    let text = number.to_string();
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    if digits.len() > IN_FULL {
        return format!("{sign}{}.{}...e{}", &digits[..1], &digits[1..10], digits.len() - 1);
    }
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{sign}{}", groups.join(","))
}

/// A count and its noun, in the plural if need be.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped_until_there_are_too_many() {
        assert_eq!([0, 999, 1000, -123_456].map(grouped), ["0", "999", "1,000", "-123,456"]);
        assert_eq!(grouped(u128::MAX), "3.402823669...e38");
        #[cfg(any(feature = "picture", feature = "report"))]
        assert_eq!([counted(1, "cell"), counted(2, "cell")], ["1 cell", "2 cells"]);
    }
}
