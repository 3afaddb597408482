//! Rules known by name, and the families of rules that are recognised only to be refused.

use super::States;

/// Names in lower case, without spaces or punctuation.
const ALIASES: [(&str, &str); 41] = [
    ("life", "B3/S23"),
    ("conway", "B3/S23"),
    ("conwaylife", "B3/S23"),
    ("conwayslife", "B3/S23"),
    ("conwaysgameoflife", "B3/S23"),
    ("gameoflife", "B3/S23"),
    ("2x2", "B36/S125"),
    ("34life", "B34/S34"),
    ("amoeba", "B357/S1358"),
    ("anneal", "B4678/S35678"),
    ("antilife", "B0123478/S01234678"),
    ("assimilation", "B345/S4567"),
    ("coagulations", "B378/S235678"),
    ("coral", "B3/S45678"),
    ("dayandnight", "B3678/S34678"),
    ("daynight", "B3678/S34678"),
    ("diamoeba", "B35678/S5678"),
    ("dotlife", "B3/S023"),
    ("drylife", "B37/S23"),
    ("eightlife", "B3/S238"),
    ("flock", "B3/S12"),
    ("fredkin", "B1357/S02468"),
    ("gnarl", "B1/S1"),
    ("highlife", "B36/S23"),
    ("honeylife", "B38/S238"),
    ("justfriends", "B2-a/S12"),
    ("lifewithoutdeath", "B3/S012345678"),
    ("livefreeordie", "B2/S0"),
    ("longlife", "B345/S5"),
    ("maze", "B3/S12345"),
    ("mazectric", "B3/S1234"),
    ("morley", "B368/S245"),
    ("move", "B368/S245"),
    ("pedestrianlife", "B38/S23"),
    ("pseudolife", "B357/S238"),
    ("replicator", "B1357/S1357"),
    ("seeds", "B2/S"),
    ("serviettes", "B234/S"),
    ("stains", "B3678/S235678"),
    ("tlife", "B3/S2-i34q"),
    ("walledcities", "B45678/S2345"),
];

pub(super) fn resolve(name: &str) -> Option<&'static str> {
    let key = name.replace([' ', '-', '_', '&', '\'', '’'], "").to_ascii_lowercase();
    ALIASES.iter().find(|(alias, _)| *alias == key).map(|&(_, rule)| rule)
}

/// Removes a `History` or `Super` suffix.
pub(super) fn strip_annotation(name: &str) -> (&str, States) {
    for (suffix, states) in [("history", 7), ("super", 26)] {
        if let Some((base, end)) = name.split_at_checked(name.len().saturating_sub(suffix.len()))
            && end.eq_ignore_ascii_case(suffix)
            && !base.is_empty()
        {
            return (base, States::Annotated(states));
        }
    }
    (name, States::Two)
}

/// The end of a sentence that names the unsupported family to which a rule belongs.
pub(super) fn other_family(name: &str) -> Option<String> {
    let name = name.to_ascii_lowercase().replace(' ', "");
    let numbered = |letter: char| name.strip_prefix(letter).is_some_and(|rest| rest.starts_with(char::is_numeric));
    let family = if name.matches(['/', '_']).count() == 2 || numbered('g') || name == "briansbrain" {
        "a Generations rule"
    } else if (numbered('r') && name.contains(',')) || name.matches(',').count() == 4 {
        "a Larger than Life rule"
    } else {
        return None;
    };
    Some(format!("is {family}, which is not supported: only two-state rules on the 3x3 neighbourhood are"))
}
