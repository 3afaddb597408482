//! Turns signals into a request to stop, so that the work so far can be saved.

use std::time::{Duration, Instant};

use hashlife::Control;

use crate::failure::Exit;

/// Programs such as `timeout` send a signal twice at once. A person takes longer than this.
const HUMAN_DELAY: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Signal {
    CtrlC,
    /// A request to end, a hang-up, or a console that is being closed.
    Other,
}

struct Listener {
    interrupt: Control,
    first_ctrl_c: Option<Instant>,
}

impl Listener {
    /// Asks the work to stop, and tells whether the user will not wait for it.
    fn is_impatient(&mut self, signal: Signal, now: Instant) -> bool {
        self.interrupt.cancel();
        signal == Signal::CtrlC && now - *self.first_ctrl_c.get_or_insert(now) >= HUMAN_DELAY
    }

    fn hear(&mut self, signal: Signal) {
        if self.is_impatient(signal, Instant::now()) {
            std::process::exit(Exit::Interrupted as i32);
        }
    }
}

/// From now on signals cancel `interrupt`, and a second Ctrl-C ends the program. A signal that was
/// inherited as ignored stays so. If this fails, signals still end the program, and writes are still atomic.
#[cfg(unix)]
pub fn catch(interrupt: Control) {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let wanted = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    let (ready, readiness) = std::sync::mpsc::channel::<()>();
    let listen = move || {
        let mut listener = Listener { interrupt, first_ctrl_c: None };
        let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) else { return };
        drop(ready);
        for signal in &mut signals {
            listener.hear(if signal == SIGINT { Signal::CtrlC } else { Signal::Other });
        }
    };
    // The handlers are set on that thread, since with no thread they would swallow the signals.
    let _ = std::thread::Builder::new().spawn(listen);
    let _ = readiness.recv();
}

#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// The same for a console's events, each of which comes on a thread of its own.
#[cfg(windows)]
pub fn catch(interrupt: Control) {
    use std::sync::{Mutex, OnceLock};

    use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};

    static LISTENER: OnceLock<Mutex<Listener>> = OnceLock::new();

    extern "system" fn handle(event: u32) -> windows_sys::core::BOOL {
        let signal = if matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT) { Signal::CtrlC } else { Signal::Other };
        if let Some(Ok(mut listener)) = LISTENER.get().map(Mutex::lock) {
            listener.hear(signal);
        }
        // When a console is closed, Windows ends the program as soon as this returns, or else after five seconds.
        if signal == Signal::Other {
            std::thread::sleep(Duration::MAX);
        }
        true.into()
    }

    LISTENER.get_or_init(|| Mutex::new(Listener { interrupt, first_ctrl_c: None }));
    // SAFETY: the handler has the signature that is asked for, and lasts as long as the program.
    unsafe { SetConsoleCtrlHandler(Some(handle), true.into()) };
}

/// Makes a write past the limit on file sizes fail like any other, and not kill.
pub fn survive_large_files() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
}

#[cfg(test)]
mod tests {
    use super::Signal::{CtrlC, Other};
    use super::*;

    #[test]
    fn only_a_persons_second_ctrl_c_skips_saving() {
        let (mut listener, start) = (Listener { interrupt: Control::new(), first_ctrl_c: None }, Instant::now());
        let signals =
            [(Other, 0), (Other, 1), (Other, 900), (CtrlC, 2000), (CtrlC, 2001), (Other, 3000), (CtrlC, 3000)];
        let verdicts = signals.map(|(signal, time)| listener.is_impatient(signal, start + Duration::from_millis(time)));
        assert_eq!(verdicts, [false, false, false, false, false, false, true]);
        assert!(listener.interrupt.is_cancelled());
    }
}
