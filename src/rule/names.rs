//! Rules known by name, and the families of rules that are recognised only to be refused.

/// A notation to a line, and then its names, with tabs between them. They are the names that Chris Rowett's
/// LifeViewer knows, many of which come from Mirek Wójtowicz's MCell.
const NAMES: &str = include_str!("names.tsv");

/// Each name with its notation.
fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = NAMES.lines().filter_map(|line| line.split_once('\t'));
    lines.flat_map(|(notation, names)| names.split('\t').map(move |name| (name, notation)))
}

/// What is left of a name without its case, and without what only separates words. The dashes of `Conway--` stay.
fn letters(name: &str) -> impl Iterator<Item = char> {
    let is_in_word = |next: Option<char>| next.is_some_and(char::is_alphanumeric);
    let joins_words =
        move |at: usize| is_in_word(name[..at].chars().next_back()) && is_in_word(name[at + 1..].chars().next());
    let is_separator = move |at, character| " _&'’".contains(character) || (character == '-' && joins_words(at));
    let kept = name.char_indices().filter(move |&(at, character)| !is_separator(at, character));
    kept.map(|(_, character)| character.to_ascii_lowercase())
}

/// The notation that a name stands for. The closest spelling counts, since `BoatLife` and `boatLife` are different
/// rules. The error is the end of a sentence.
pub(super) fn resolve(text: &str) -> Result<Option<&'static str>, String> {
    let mut alike = Vec::from_iter(all().filter(|(name, _)| letters(name).eq(letters(text))));
    for is_closer in [str::eq_ignore_ascii_case, <str as PartialEq>::eq] {
        if alike.iter().any(|(name, _)| is_closer(name, text)) {
            alike.retain(|(name, _)| is_closer(name, text));
        }
    }
    let Some(&(name, notation)) = alike.first() else { return Ok(None) };
    match alike.iter().find(|(_, other)| *other != notation) {
        Some((other, _)) => Err(format!("could be `{name}` or `{other}`, which are different rules")),
        None => Ok(Some(notation)),
    }
}

/// The end of a sentence that names the unsupported family to which a rule belongs.
pub(super) fn unsupported(name: &str) -> Option<String> {
    let name = name.to_ascii_lowercase().replace([' ', '-'], "");
    let is_list_after = |prefix: &str| {
        name.contains(',') && name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_numeric))
    };
    let family = if is_list_after("m") || is_list_after("2pca") {
        "a Margolus or partitioned rule, which is not supported without a rule file"
    } else if name.contains('/') && name.contains('|') {
        "a pair of alternating rules, which is not supported"
    } else if name.starts_with('b') && name.contains("/s") && name.ends_with('l') {
        "a triangular rule, which is not supported in this notation; write it like R1,C0,S1,B1,10-12,NL"
    } else {
        return None;
    };
    Some(format!("is {family}"))
}

#[cfg(test)]
mod tests {
    use crate::rule::Rule;

    #[test]
    fn every_name_is_its_notation_or_is_refused_by_family() {
        let mut supported = 0;
        for (name, notation) in super::all() {
            match notation.parse::<Rule>() {
                Ok(rule) => {
                    assert_eq!(name.parse::<Rule>().unwrap(), rule, "{name}");
                    supported += 1;
                }
                Err(_) => {
                    let refusal = name.parse::<Rule>().unwrap_err().to_string();
                    assert!(refusal.contains("not supported") || refusal.contains("even"), "{refusal}");
                }
            }
        }
        assert!(supported >= 590);
    }
}
