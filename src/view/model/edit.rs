//! Changing cells: the pencil, random fill, and what can be done with a selection.

use std::sync::Arc;

use num_bigint::BigInt;
use rustc_hash::FxHashSet;

use super::action::Edit;
use crate::base::{Error, Offset, Rect, Result, Transform};
use crate::pattern::format::LoadOptions;
use crate::pattern::{Pattern, check_state};
use crate::rule::Rule;
use crate::tree::store::Store;
use crate::tree::{Canvas, State, Tree};

/// The most cells that one random fill covers.
const LARGEST_FILL: u64 = 1 << 24;

/// Cells that were pasted or moved, and have not yet been put down. Moving them again uncovers what was under them.
#[derive(Clone)]
pub(crate) struct Floating {
    pub rect: Rect,
    cells: Tree,
    under: Tree,
}

impl Floating {
    /// Its cells alone, from the pattern in which they float.
    pub fn apart_from(&self, pattern: &Pattern) -> Pattern {
        let state = State { tree: self.cells.clone(), generation: pattern.state.generation.clone() };
        Pattern { state, description: Arc::default(), ..pattern.clone() }
    }
}

pub(crate) struct Edited {
    pub pattern: Pattern,
    pub floating: Option<Floating>,
}

/// A pattern, and any of its cells that float.
pub(crate) struct Editor<'a> {
    pub pattern: &'a Pattern,
    pub floating: Option<&'a Floating>,
}

impl Editor<'_> {
    pub fn apply(&self, edit: &Edit, loading: &LoadOptions) -> Result<Edited> {
        match edit {
            Edit::Draw { origin, cells, state } => self.draw(origin, cells, *state),
            Edit::Fill { area, density, state } => self.fill(&area.rect(), *density, *state, loading),
            Edit::Clear { area } => {
                let under = self.lift(&area.rect())?.under;
                self.with_cells(|_, _| Ok(under))
            }
            Edit::Move { area, by } => {
                self.place(self.lift(&area.rect())?, Transform::Identity, &area.rect().translated(by))
            }
            Edit::Turn { area, how } => self.place(self.lift(&area.rect())?, how.0, &turned(&area.rect(), how.0)),
        }
    }

    /// Floats another pattern's cells over this one, with their middle at a cell.
    pub fn paste(&self, pasted: &Pattern, middle: &Offset) -> Result<Edited> {
        let rect = pasted.bounding_box().ok_or_else(|| Error::invalid("there are no live cells to paste"))?;
        let (width, height) = sides(&rect);
        let landing = rect.translated(&middle.minus(&Offset::new(&rect.left + width / 2, &rect.top + height / 2)));
        let floating = Floating { rect, cells: self.pattern.adopt(pasted)?, under: self.pattern.state.tree.clone() };
        self.place(floating, Transform::Identity, &landing)
    }

    fn with_cells(&self, build: impl FnOnce(&mut Store, &Tree) -> Result<Tree>) -> Result<Edited> {
        let pattern = Pattern { description: Arc::clone(&self.pattern.description), ..self.pattern.built(build)? };
        Ok(Edited { pattern, floating: None })
    }

    fn draw(&self, origin: &Offset, cells: &[(i32, i32)], state: u8) -> Result<Edited> {
        let rule = self.pattern.rule();
        check_state(rule, state)?;
        let cells = FxHashSet::from_iter(cells.iter().map(|&(x, y)| ((x.into(), y.into()), state.max(1))));
        self.with_cells(|store, tree| {
            let stroke = store.retrying(|store| Canvas::of_states(store, origin, cells.clone()))?;
            let stroke = stroke.within(store, rule.grid())?;
            Ok(if state == 0 { tree.difference(store, &stroke)? } else { tree.union(store, &stroke)? })
        })
    }

    fn fill(&self, rect: &Rect, density: f64, state: u8, loading: &LoadOptions) -> Result<Edited> {
        check_state(self.pattern.rule(), state)?;
        let sides = rect.width().to_u64().zip(rect.height().to_u64());
        let (width, height) =
            sides.filter(|(width, height)| width.saturating_mul(*height) <= LARGEST_FILL).ok_or_else(|| {
                Error::too_large("a random fill covers at most 4,096 x 4,096 cells; select a smaller area")
            })?;
        let seed = getrandom::u64().map_err(std::io::Error::other)?.to_string();
        let soup = self.pattern.adopt(&Pattern::soup(&seed, width, height, density, loading)?)?;
        self.with_cells(|store, tree| {
            let soup = soup.all_in(store, state.max(1))?.shifted(store, &rect.corner())?;
            let (soup, old) = (soup.within(store, self.pattern.rule().grid())?, tree.cropped(store, rect)?);
            Ok(tree.difference(store, &old)?.union(store, &soup)?)
        })
    }

    /// The cells of a selection, without any that they float over.
    pub fn selected(&self, rect: &Rect) -> Result<Pattern> {
        Ok(self.lift(rect)?.apart_from(self.pattern))
    }

    /// The cells of a selection, apart from the rest.
    fn lift(&self, rect: &Rect) -> Result<Floating> {
        if let Some(floating) = self.floating.filter(|floating| floating.rect == *rect) {
            return Ok(floating.clone());
        }
        let tree = &self.pattern.state.tree;
        self.pattern.edit(|store| {
            let cells = tree.cropped(store, rect)?;
            Ok(Floating { rect: rect.clone(), under: tree.difference(store, &cells)?, cells })
        })
    }

    fn place(&self, Floating { rect, cells, under }: Floating, how: Transform, landing: &Rect) -> Result<Edited> {
        let cells =
            self.pattern.edit(|store| Ok(cells.transformed(store, how.symmetry(), &rect, &landing.corner())?))?;
        let placed = self.with_cells(|store, _| Ok(under.union(store, &cells)?))?;
        Ok(Edited { floating: Some(Floating { rect: landing.clone(), cells, under }), ..placed })
    }

    /// The same cells under another rule, and a note if some lost their states.
    pub fn under_rule(&self, rule: Rule) -> Result<(Pattern, Option<String>)> {
        let (old, highest) = (self.pattern.rule(), self.pattern.populations().last().map_or(0, |&(state, _)| state));
        let (pattern, note) = if check_state(&rule, highest).is_ok() {
            (self.pattern.clone(), None)
        } else if old.has_marks() {
            let live = self.with_cells(|store, tree| Ok(tree.odd_cells(store)?))?;
            (live.pattern, Some(format!("The rule {rule} has no state {highest}, so only the live cells were kept.")))
        } else {
            let plain = self.with_cells(|store, tree| Ok(tree.all_in(store, 1)?))?;
            (plain.pattern, Some(format!("The rule {rule} has no state {highest}, so every cell is now in state 1.")))
        };
        let pattern = pattern.copied_under(rule)?;
        pattern.check_on_grid(&pattern.state.tree)?;
        Ok((pattern, note))
    }
}

fn sides(rect: &Rect) -> (BigInt, BigInt) {
    (&rect.right - &rect.left, &rect.bottom - &rect.top)
}

/// A rectangle turned about its middle, as nearly as can be. Rounding toward zero lets a second turn undo the first.
fn turned(rect: &Rect, how: Transform) -> Rect {
    if !how.symmetry().transpose {
        return rect.clone();
    }
    let (width, height) = sides(rect);
    let inset: BigInt = (&width - &height) / 2;
    let (left, top) = (&rect.left + &inset, &rect.top - &inset);
    Rect::from_edges(left.clone(), top.clone(), left + height, top + width)
}
