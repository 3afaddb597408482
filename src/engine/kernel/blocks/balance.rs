//! Whether a base case should go by blocks or whole. Where most fours are new, whole is quicker.

use crate::engine::kernel::Nanoseconds;

/// Where blocks are slower, their tries lose this part of the time.
const TRYING_SHARE: u64 = 32;
/// Blocks may lose the time of this many whole squares, as a cold cache does, before they are stopped.
const ALLOWANCE: u64 = 256;

/// The time that blocks have lately lost, less what has been set aside for trying them.
#[derive(Default)]
pub(super) struct Balance(Nanoseconds);

impl Balance {
    /// Whether to run some squares whole, at this cost for each.
    pub fn favours_whole(&mut self, squares: usize, each: Nanoseconds) -> bool {
        let is_overdrawn = self.0 > ALLOWANCE * each;
        if is_overdrawn {
            self.0 = self.0.saturating_sub(squares as u64 * each / TRYING_SHARE);
        }
        is_overdrawn
    }

    /// Hears what blocks took in place of that.
    pub fn record(&mut self, spent: Nanoseconds, squares: usize, each: Nanoseconds) {
        self.0 = (self.0 + spent).saturating_sub(squares as u64 * each);
    }
}
