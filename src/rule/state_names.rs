//! What a rule's states are called.

use super::Rule;
use super::family::Family;
use super::file_identity::Origin;
use super::tabulated::wireworld;

const HISTORY: [&str; 7] =
    ["Dead", "Alive", "Once alive", "Marked, alive", "Marked, dead", "Alive since the start", "Boundary"];
/// A longer name in a rule file is cut to this many characters.
const LONGEST_NAME: usize = 80;

/// The states and names in the `@NAMES` section of a rule file.
fn listed(file: &str) -> impl Iterator<Item = (usize, &str)> {
    let section = file.lines().map(str::trim).skip_while(|line| !line.starts_with("@NAMES")).skip(1);
    section.take_while(|line| !line.starts_with('@')).filter_map(|line| {
        let (state, name) = line.split_once(char::is_whitespace)?;
        Some((state.parse().ok()?, name.trim()))
    })
}

impl Rule {
    /// A name for each state, which is empty where the rule gives none.
    pub(crate) fn state_names(&self) -> Vec<String> {
        let usual = |state: usize| match (&self.family, &self.origin, state) {
            (Family::History { .. }, ..) => HISTORY[state],
            (Family::Tabulated(_), Origin::File { text: None, .. }, _) => wireworld::STATE_NAMES[state],
            (Family::Tabulated(_), _, 0) => "Empty",
            (Family::Tabulated(_), ..) => "",
            (.., 0) => "Dead",
            (.., 1) => "Alive",
            _ => "Dying",
        };
        let mut names = Vec::from_iter((0..self.states()).map(|state| usual(state).to_owned()));
        if let Origin::File { text: Some(file), .. } = &self.origin {
            for (state, name) in listed(file).filter(|&(state, _)| state < self.states()) {
                names[state] = name.chars().take(LONGEST_NAME).collect();
            }
        }
        names
    }
}
