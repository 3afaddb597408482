//! Rules known by name, and the families of rules that are recognised only to be refused.

use super::Annotation;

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

/// The same for Generations rules, from Mirek Wójtowicz's MCell.
const GENERATIONS: [(&str, &str); 13] = [
    ("banners", "2367/3457/5"),
    ("bloomerang", "234/34678/24"),
    ("briansbrain", "/2/3"),
    ("caterpillars", "124567/378/4"),
    ("cooties", "23/2/8"),
    ("fireworks", "2/13/21"),
    ("frogs", "12/34/3"),
    ("lava", "12345/45678/8"),
    ("lines", "012345/458/3"),
    ("starwars", "345/2/4"),
    ("sticks", "3456/2/6"),
    ("transers", "345/26/5"),
    ("xtasy", "1456/2356/16"),
];

/// The notation that a name stands for, or else the text itself.
pub(super) fn resolve(name: &str) -> &str {
    let key = name.replace([' ', '-', '_', '&', '\'', '’'], "").to_ascii_lowercase();
    ALIASES.iter().chain(&GENERATIONS).find(|(alias, _)| *alias == key).map_or(name, |&(_, rule)| rule)
}

/// Removes a `History` or `Super` suffix.
pub(super) fn strip_annotation(name: &str) -> (&str, Option<Annotation>) {
    for (suffix, annotation) in [("history", Annotation::History), ("super", Annotation::Super)] {
        if let Some((base, end)) = name.split_at_checked(name.len().saturating_sub(suffix.len()))
            && end.eq_ignore_ascii_case(suffix)
            && !base.is_empty()
        {
            return (base, Some(annotation));
        }
    }
    (name, None)
}

/// The end of a sentence that names the unsupported family to which a rule belongs.
pub(super) fn unsupported(name: &str) -> Option<String> {
    let name = name.to_ascii_lowercase().replace([' ', '-'], "");
    let has_range = name.strip_prefix('r').is_some_and(|rest| rest.starts_with(char::is_numeric));
    if (has_range && name.contains(',')) || name.matches(',').count() == 4 {
        return Some("is a Larger than Life rule, which is not supported: only the 3x3 neighbourhood is".to_owned());
    }
    ["jvn29", "nobili32", "hutton32"].contains(&name.as_str()).then(|| {
        "is one of the von Neumann machines that Golly has built in, which are not supported without a rule file"
            .to_owned()
    })
}
