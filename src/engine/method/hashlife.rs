//! A stage as one jump: of HashLife on the plane or on a grid, or of StreamLife.

use super::{Context, Method};
use crate::engine::hashlife::joined_edges::unfold;
use crate::engine::hashlife::jump::{Jump, Layers};
use crate::engine::stage::{Review, Setback, Stage};
use crate::rule::grid::Topology;
use crate::tree::store::Store;
use crate::tree::{State, Tree};

/// A search runs a few states by turns, and each should find its layers again.
const SPLITS_KEPT: usize = 4;

fn jump_for<'a, 'c: 'a>(context: &Context<'c>, state: &State, stage: &'a Stage, review: Review<'a>) -> Jump<'a> {
    let parity = context.rule.compiled().parity(&state.generation);
    let walls = context.rule.grid().filter(|grid| grid.topology == Topology::Plane);
    Jump {
        radius: context.rule.radius(),
        generations: &stage.generations,
        parity,
        walls,
        threads: stage.threads,
        control: context.control,
        review,
    }
}

pub(in crate::engine) struct HashLife;

impl Method for HashLife {
    fn advance(
        &mut self,
        context: &mut Context<'_>,
        state: &State,
        stage: &Stage,
        review: Review<'_>,
    ) -> Result<State, Setback> {
        let jump = jump_for(context, state, stage, review);
        let Context { store, jumper, rule, .. } = context;
        let tree = match rule.grid().filter(|grid| grid.topology != Topology::Plane) {
            None => jumper.jump(store, &state.tree, jump)?,
            Some(grid) => {
                let cells = state.tree.extent(&grid, &jump.light_travel().into());
                let unfolded = unfold(store, &state.tree, &grid, &jump.light_travel())?;
                jumper.jump(store, &unfolded, jump)?.cropped(store, &cells)?
            }
        };
        Ok(State { tree, generation: &state.generation + &stage.generations })
    }
}

#[derive(Default)]
pub(in crate::engine) struct StreamLife {
    /// The latest patterns that it has reached, each with its two layers.
    pub splits: Vec<(Tree, Layers)>,
}

impl Method for StreamLife {
    /// A pattern whose layers are not known starts all in one, and the first small squares split it.
    fn advance(
        &mut self,
        context: &mut Context<'_>,
        state: &State,
        stage: &Stage,
        review: Review<'_>,
    ) -> Result<State, Setback> {
        let jump = jump_for(context, state, stage, review);
        let Context { store, jumper, .. } = context;
        let known = self.splits.iter().position(|(union, _)| *union == state.tree);
        let layers =
            known.map_or_else(|| [state.tree.clone(), Tree::empty(store)], |place| self.splits[place].1.clone());
        let later = jumper.jump_layers(store, &layers, jump)?;
        let tree = later[0].union(store, &later[1])?;
        if let Some(place) = known.or((self.splits.len() == SPLITS_KEPT).then_some(0)) {
            self.splits.remove(place);
        }
        self.splits.push((tree.clone(), later));
        Ok(State { tree, generation: &state.generation + &stage.generations })
    }

    fn release(&mut self, store: &mut Store) {
        self.splits.clear();
        store.close_pair_table();
    }
}
