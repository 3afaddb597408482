//! The `@TABLE` section: three descriptors, then variables and transitions.
//!
//! A variable that a transition names once stands for any of its states. One that it names twice or more has
//! the same state each time, so the transition is written out for each.

use rustc_hash::FxHashMap;

use super::{Sections, count_states};
use crate::base::{Error, Result, quote};
use crate::rule::tabulated::{CaseList, Definition, Group, Shape, Transitions};

const DESCRIPTORS: &str = "n_states, neighborhood and symmetries";

#[derive(Default)]
struct Descriptors {
    states: Option<usize>,
    shape: Option<Shape>,
    /// In lower case, with its line.
    symmetries: Option<(String, u64)>,
}

fn unknown<'a>(what: &str, given: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    Error::invalid(format!("{} is not one of the {what}: {}", quote(given), Vec::from_iter(known).join(", ")))
}

impl Descriptors {
    fn read(&mut self, key: &str, value: &str, line: u64) -> Result<()> {
        match key.to_ascii_lowercase().as_str() {
            "n_states" => self.states = Some(count_states(value)?),
            "neighborhood" | "neighbourhood" => {
                let named =
                    Shape::ALL.into_iter().find(|shape| shape.name().eq_ignore_ascii_case(&value.replace(' ', "")));
                self.shape = Some(named.ok_or_else(|| unknown("neighborhoods", value, Shape::ALL.map(Shape::name)))?);
            }
            "symmetries" => self.symmetries = Some((value.to_ascii_lowercase(), line)),
            _ => return Err(unknown("descriptors", key, [DESCRIPTORS])),
        }
        Ok(())
    }

    fn complete(&self) -> Result<(usize, Shape, Group)> {
        let (Some(states), Some(shape), Some((symmetries, line))) = (self.states, self.shape, &self.symmetries) else {
            return Err(Error::invalid(format!("a table starts with {DESCRIPTORS}, each like `n_states:4`")));
        };
        let groups = shape.groups();
        let lacking = || {
            let what = format!("symmetries of a {} table", shape.name());
            unknown(&what, symmetries, groups.iter().map(|(name, _)| *name)).at_line(*line)
        };
        Ok((states, shape, groups.iter().find(|(name, _)| name == symmetries).ok_or_else(lacking)?.1))
    }
}

/// What follows the descriptors.
struct Body {
    states: usize,
    shape: Shape,
    group: Group,
    /// The states of each, in the order given.
    variables: FxHashMap<String, Vec<u8>>,
    cases: CaseList,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ' ']).filter(|word| !word.is_empty())
}

impl Body {
    fn new(descriptors: &Descriptors, memory: u64) -> Result<Self> {
        let (states, shape, group) = descriptors.complete()?;
        Ok(Self {
            states,
            shape,
            group,
            variables: FxHashMap::default(),
            cases: CaseList::new(states, shape, group, memory),
        })
    }

    /// The states that a variable or a number stands for.
    fn states_of(&self, word: &str) -> Result<Vec<u8>> {
        match (self.variables.get(word), word.parse::<usize>()) {
            (Some(states), _) => Ok(states.clone()),
            (_, Ok(state)) if state < self.states => Ok(vec![state as u8]),
            (_, Ok(state)) => Err(Error::invalid(format!("state {state} is past the last, {}", self.states - 1))),
            _ => {
                Err(Error::invalid(format!("{} is neither a state nor a variable that is defined above", quote(word))))
            }
        }
    }

    /// `a={0,1,b}`.
    fn read_variable(&mut self, definition: &str) -> Result<()> {
        let malformed = || Error::invalid(format!("the variable {} is not like `a={{0,1,2}}`", quote(definition)));
        let (name, list) = definition.split_once('=').ok_or_else(malformed)?;
        let mut states = Vec::new();
        // Golly lets any bracket close the list.
        for word in words(&list.trim_end_matches([']', ')']).replace(['{', '}'], " ")) {
            let mut more = self.states_of(word)?;
            more.retain(|state| !states.contains(state));
            states.append(&mut more);
        }
        match words(name).collect::<Vec<_>>()[..] {
            [name] if !states.is_empty() => self.variables.insert(name.to_owned(), states),
            _ => return Err(malformed()),
        };
        Ok(())
    }

    /// The inputs of a transition, and then its output.
    fn entries<'l>(&self, line: &'l str) -> Result<Vec<&'l str>> {
        let (mut entries, wanted) = (Vec::from_iter(words(line)), self.shape.places().len() + 1);
        let is_packed = |first: &&str| first.len() > 1 && first.bytes().all(|byte| byte.is_ascii_digit());
        if let Some(digits) =
            entries.first().copied().filter(is_packed).filter(|_| self.states <= 10 && !line.contains(','))
        {
            entries.splice(..1, (0..digits.len()).map(|at| &digits[at..=at]));
        }
        // Golly lets a remark follow. One more state, though, is likelier to be a mistake.
        if entries.len() < wanted || entries.get(wanted).is_some_and(|more| self.states_of(more).is_ok()) {
            let (found, shape) = (entries.len(), self.shape.name());
            return Err(Error::invalid(format!(
                "a {shape} transition has {wanted} entries, and {} has {found}",
                quote(line)
            )));
        }
        entries.truncate(wanted);
        Ok(entries)
    }

    fn read_transition(&mut self, line: &str) -> Result<()> {
        let entries = self.entries(line)?;
        let choices = entries.iter().map(|entry| self.states_of(entry)).collect::<Result<Vec<_>>>()?;
        // Where bindings overlap under a symmetry, their order decides. This is Golly's: the first name varies fastest.
        let is_bound = |entry: &&str| entries.iter().filter(|other| *other == entry).count() > 1;
        let mut bound: Vec<_> = entries.iter().copied().zip(&choices).filter(|(entry, _)| is_bound(entry)).collect();
        bound.sort_unstable();
        bound.dedup();
        let output = entries.len() - 1;
        if choices[output].len() > 1 && !is_bound(&entries[output]) {
            let cause = format!(
                "the result {} could be any of several states, since no input names it",
                quote(entries[output])
            );
            return Err(Error::invalid(cause));
        }
        let bindings = bound.iter().fold(1usize, |count, (_, states)| count.saturating_mul(states.len()));
        self.cases.check_room(bindings)?;
        let mut inputs: Vec<_> = choices[..output].iter().map(|states| self.cases.set_of(states)).collect();
        for mut binding in 0..bindings {
            let mut result = choices[output][0];
            for (name, states) in &bound {
                let state = states[binding % states.len()];
                binding /= states.len();
                let only = self.cases.set_of(&[state]);
                inputs.iter_mut().zip(&entries).filter(|(_, entry)| *entry == name).for_each(|(set, _)| *set = only);
                result = if entries[output] == *name { state } else { result };
            }
            self.cases.add(&inputs, result)?;
        }
        Ok(())
    }
}

pub(super) fn read(sections: &mut Sections<'_, '_>) -> Result<Transitions> {
    let (mut descriptors, mut body) = (Descriptors::default(), None::<Body>);
    while let Some(line) = sections.line()? {
        if let Some((key, value)) =
            line.split_once(':').filter(|(key, _)| !key.contains(',') && words(key).count() == 1)
        {
            descriptors.read(key.trim(), value.trim(), sections.lines.number())?;
            if let Some(body) = &body
                && descriptors.complete()? != (body.states, body.shape, body.group)
            {
                return Err(Error::invalid(format!("{} changes in the middle of the table", quote(key))));
            }
            continue;
        }
        let begun = body.take().map_or_else(|| Body::new(&descriptors, sections.memory_left()?), Ok)?;
        match line.strip_prefix("var ") {
            Some(definition) => body.insert(begun).read_variable(definition)?,
            None => body.insert(begun).read_transition(&line)?,
        }
    }
    let Body { states, shape, cases, .. } =
        body.map_or_else(|| Body::new(&descriptors, sections.memory_left()?), Ok)?;
    Ok(Transitions::new(states, shape, Definition::Cases(cases.finish())))
}
