//! Works on items side by side as they arrive, and hands over the results in the items' order.

use std::sync::{Mutex, mpsc};
use std::thread;

/// The most results that wait for an earlier one.
const MOST_WAITING: usize = 256;

/// `items` makes its iterator on a thread of its own, so that results go out while it waits for more. `work` has each item's place too.
/// Everything ends once `deliver` fails, provided that the iterator does not wait on.
pub fn in_order<T: Send, R: Send, I: Iterator<Item = T>, E>(
    jobs: usize,
    items: impl FnOnce() -> I + Send,
    work: impl Fn(usize, T) -> R + Sync,
    deliver: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let (to_workers, tasks) = mpsc::sync_channel::<(usize, T, mpsc::SyncSender<R>)>(jobs);
    let ((to_deliver, results), tasks) = (mpsc::sync_channel(MOST_WAITING), Mutex::new(tasks));
    thread::scope(|scope| {
        scope.spawn(move || {
            items().enumerate().try_for_each(|(place, item)| {
                let (sender, result) = mpsc::sync_channel(1);
                to_deliver.send(result).ok().and_then(|()| to_workers.send((place, item, sender)).ok())
            })
        });
        for _ in 0..jobs {
            let tasks = std::iter::from_fn(|| tasks.lock().ok()?.recv().ok());
            scope.spawn(|| tasks.for_each(|(place, item, sender)| _ = sender.send(work(place, item))));
        }
        results.into_iter().map_while(|result| result.recv().ok()).try_for_each(deliver)
    })
}
