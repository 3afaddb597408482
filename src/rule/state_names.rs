//! What a rule's states are called.

use super::Rule;
use super::family::Family;
use super::file_identity::Origin;
use super::tabulated::{Formula, VonNeumann, wireworld};

const HISTORY: [&str; 7] =
    ["Dead", "Alive", "Once alive", "Marked, alive", "Marked, dead", "Alive since the start", "Boundary"];
/// From state 7 on.
#[rustfmt::skip]
const SUPER: [&str; 19] = [
    "Ends trails, alive", "Ends trails, dead", "Second colour", "Its trail", "Third colour", "Its trail", "No trail, 1",
    "Vanishing label", "No trail, 2", "Removable label", "No trail, 3", "Cycling label, 1", "No trail, 4",
    "Cycling label, 2", "No trail, 5", "Cycling label, 3", "No trail, 6", "Hidden label", "No trail, 7",
];
#[rustfmt::skip]
const INVESTIGATOR: [&str; 21] = [
    "Dead", "Alive", "Killer, on", "Killer, off", "Always on", "Always off", "Blinking killer, on",
    "Blinking killer, off", "Egg, on", "Egg, off", "Blinking, on", "Blinking, off", "Blinking egg, on",
    "Blinking egg, off", "Inverter", "Catalyst", "Catalyst and killer", "On for births", "On for survivals",
    "Blinking, on for births", "Blinking, on for survivals",
];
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
        let usual = |state: usize| match (&self.family, self.formula(), &self.origin, state) {
            (Family::History(_), ..) | (_, Some(Formula::Super(_)), _, ..7) => HISTORY[state].to_owned(),
            (_, Some(Formula::Super(_)), ..) => SUPER[state - HISTORY.len()].to_owned(),
            (_, Some(Formula::Investigator(_)), ..) => INVESTIGATOR[state].to_owned(),
            (_, Some(Formula::VonNeumann(_)), ..) => VonNeumann::state_name(state as u8),
            (Family::Tabulated(_), _, Origin::File { text: None, .. }, _) => wireworld::STATE_NAMES[state].to_owned(),
            (Family::Tabulated(_), None, ..) => if state == 0 { "Empty" } else { "" }.to_owned(),
            _ => ["Dead", "Alive", "Dying"][state.min(2)].to_owned(),
        };
        let mut names = Vec::from_iter((0..self.states()).map(usual));
        if let Origin::File { text: Some(file), .. } = &self.origin {
            for (state, name) in listed(file).filter(|&(state, _)| state < self.states()) {
                names[state] = name.chars().take(LONGEST_NAME).collect();
            }
        }
        names
    }
}
