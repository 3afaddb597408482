//! The ways to make a stage, behind one trait. All give the same cells.

mod flat;
mod hashlife;

use super::flat::BoardThreads;
use super::hashlife::jump::Jumper;
use super::stage::{Review, Setback, Stage};
use crate::base::Control;
use crate::rule::Rule;
use crate::tree::State;
use crate::tree::store::Store;
pub(super) use flat::Flat;
pub(super) use hashlife::{HashLife, StreamLife};

/// What the methods share.
pub(super) struct Context<'a> {
    pub store: &'a mut Store,
    pub jumper: &'a mut Jumper,
    pub threads: &'a mut BoardThreads,
    pub rule: &'a Rule,
    pub control: &'a Control,
}

pub(super) trait Method {
    /// The state at the end of a stage. It calls `review` about every hundred microseconds, and does as that says.
    fn advance(
        &mut self,
        context: &mut Context<'_>,
        state: &State,
        stage: &Stage,
        review: Review<'_>,
    ) -> Result<State, Setback>;

    /// Frees what it keeps for its next stage.
    fn release(&mut self, _store: &mut Store) {}
}
