//! A stage on [tiles].

use num_traits::ToPrimitive;

use super::{Context, Method};
use crate::engine::stage::{Review, Setback, Stage, Tally, Verdict, roughly};
use crate::engine::tiles::{self, Board, TileThreads};
use crate::tree::State;
use crate::tree::store::{Purpose, Store};

/// A board, and the state that it has reached.
struct Loaded {
    board: Board,
    state: State,
    tiles_at_load: usize,
}

#[derive(Default)]
pub(in crate::engine) struct Tiles {
    /// That of the last stage, if that was on tiles.
    loaded: Option<Loaded>,
    threads: TileThreads,
}

impl Tiles {
    /// The board of the last stage, if it is at this state, or else one that is loaded with it.
    fn load(&mut self, context: &mut Context<'_>, state: &State, most_tiles: usize) -> Result<Loaded, Setback> {
        let last = self.loaded.take();
        let holds_state = last.as_ref().is_some_and(|last| last.state.has_the_future_of(state, context.rule));
        if !holds_state && tiles::count(context.store, &state.tree, most_tiles).is_none() {
            return Err(Setback::TooLarge);
        }
        let mut board = match last {
            // Ships leave empty tiles behind, which loading again removes.
            Some(last) if holds_state && last.board.len() <= 2 * last.tiles_at_load + 4 => return Ok(last),
            last => last.map(|last| last.board).unwrap_or_default(),
        };
        board.load(context.store, &state.tree, (context.rule, context.grid), context.rule.parity(&state.generation))?;
        Ok(Loaded { tiles_at_load: board.len(), board, state: state.clone() })
    }
}

impl Method for Tiles {
    fn advance(
        &mut self,
        mut context: Context<'_>,
        state: &State,
        stage: &Stage,
        review: Review<'_>,
    ) -> Result<State, Setback> {
        let mut loaded = self.load(&mut context, state, stage.most_tiles)?;
        let Context { store, jumper, control, .. } = context;
        let (generations, whole) = (stage.generations.to_u64().unwrap_or(u64::MAX / 2), roughly(&stage.generations));
        let mut verdict = Verdict::GoOn;
        let done = loaded.board.advance(store, &jumper.kernel, &mut self.threads, generations, |done| {
            verdict = review(done as f64 / whole, Tally::default());
            match verdict {
                _ if control.check().is_err() => done,
                Verdict::Abandon => done,
                // RESULTs start at multiples of a power of two, and HashLife may make the next stage.
                Verdict::EndSoon => done.next_multiple_of((done / 16).next_power_of_two()),
                Verdict::GoOn | Verdict::UseThreads(_) => generations,
            }
        });
        if done == 0 {
            return Err(Setback::TooLarge);
        }
        if verdict == Verdict::Abandon {
            return Err(Setback::Abandoned);
        }
        // A stop waits for the tree, so that it loses nothing.
        let obeyed = store.replace_control(None);
        let tree = loaded.board.to_tree(store);
        store.replace_control(obeyed);
        loaded.state = State { tree: tree?, generation: &state.generation + done };
        Ok(self.loaded.insert(loaded).state.clone())
    }

    fn release(&mut self, store: &mut Store) {
        self.loaded = None;
        store.take_back(Purpose::Tiles);
    }
}
