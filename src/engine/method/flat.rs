//! A stage on a [board](flat).

use num_traits::ToPrimitive;

use super::{Context, HashLife, Method};
use crate::engine::flat::{self, Board, Tools};
use crate::engine::stage::{MethodKind, Review, Setback, Stage, Tally, Verdict, roughly};
use crate::tree::State;
use crate::tree::store::{Purpose, Store};

/// A board that runs out of room within so many generations, or within as many as its head start, is not kept. The next
/// jump would start out of step with the RESULTs that there are, and so lose more than the board has made.
const FEWEST_KEPT: u64 = 16;

/// The state that a board has reached.
struct Loaded {
    state: State,
    tiles_at_load: usize,
}

#[derive(Default)]
pub(in crate::engine) struct Flat<B> {
    board: B,
    /// That of the last stage, if that was on this board.
    loaded: Option<Loaded>,
    has_memory: bool,
}

impl<B: Board> Flat<B> {
    /// Loads the board, unless it is at this state already. Returns the tiles that it was last loaded with.
    fn load(&mut self, tools: &mut Tools<'_>, state: &State, most_tiles: usize) -> Result<usize, Setback> {
        let most_tiles =
            match self.loaded.take().filter(|last| last.state.has_the_future_of(state, &tools.rule.compiled())) {
                // Ships leave empty tiles behind, which loading again removes.
                Some(last) if self.board.len() <= 2 * last.tiles_at_load + 4 => return Ok(last.tiles_at_load),
                Some(_) => self.board.len(),
                None => most_tiles,
            };
        let tiles = flat::count(tools.store, &state.tree, most_tiles).ok_or(Setback::TooLarge)?;
        self.has_memory = true;
        self.board.load(tools, state, tiles)?;
        Ok(self.board.len())
    }
}

impl<B: Board> Method for Flat<B> {
    fn advance(
        &mut self,
        context: &mut Context<'_>,
        state: &State,
        stage: &Stage,
        review: Review<'_>,
    ) -> Result<State, Setback> {
        let jump = Stage { method: MethodKind::HashLife, generations: stage.head_start.into(), ..stage.clone() };
        let state = &match stage.head_start {
            0 => state.clone(),
            _ => HashLife.advance(context, state, &jump, &mut |_, work| review(0.0, work))?,
        };
        let Context { store, jumper, threads, rule, control } = context;
        let tools = &mut Tools { store, rule, kernel: &jumper.kernel, blocks: &mut jumper.blocks, threads };
        let tiles_at_load = self.load(tools, state, stage.most_tiles)?;
        let generations = (&stage.generations - stage.head_start).to_u64().unwrap_or(1 << 62);
        let (whole, mut verdict) = (roughly(&stage.generations), Verdict::GoOn);
        let done = self.board.advance(tools, generations, &mut |done| {
            let made = stage.head_start + done;
            verdict = review(made as f64 / whole, Tally::default());
            match verdict {
                _ if control.check().is_err() => done,
                Verdict::Abandon => done,
                // RESULTs start at multiples of a power of two, and HashLife may make the next stage.
                Verdict::EndSoon => made.next_multiple_of((done / 16).next_power_of_two()) - stage.head_start,
                Verdict::GoOn | Verdict::UseThreads(_) => generations,
            }
        });
        let lacks_room = verdict == Verdict::GoOn && done < generations && control.check().is_ok();
        if done == 0 || (lacks_room && done < stage.head_start.max(FEWEST_KEPT)) {
            return Err(Setback::TooLarge);
        }
        if verdict == Verdict::Abandon {
            return Err(Setback::Abandoned);
        }
        // A stop waits for the tree, so that it loses nothing.
        let obeyed = store.replace_control(None);
        let tree = self.board.to_tree(store);
        store.replace_control(obeyed);
        let state = State { tree: tree?, generation: &state.generation + done };
        Ok(self.loaded.insert(Loaded { state, tiles_at_load }).state.clone())
    }

    fn release(&mut self, store: &mut Store) {
        if std::mem::take(&mut self.has_memory) {
            *self = Self::default();
            store.take_back(Purpose::Tiles);
        }
    }
}
