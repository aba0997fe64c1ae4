//! Holding Ctrl-C back until temporary files are gone.

use std::process;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use crate::error::{Error, Result};

/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;
const HANDLER_DELAY: std::time::Duration = std::time::Duration::from_millis(500);

static HOLDS: AtomicUsize = AtomicUsize::new(0);
static REQUESTED: AtomicBool = AtomicBool::new(false);

/// While one lives, Ctrl-C is only noted, and the process ends quietly when the last is dropped.
///
/// Declare it before whatever cleans up on drop. A second Ctrl-C ends the process at once.
pub struct InterruptHold(());

impl InterruptHold {
    pub fn start() -> Self {
        static HANDLER: Once = Once::new();
        HOLDS.fetch_add(1, SeqCst);
        HANDLER.call_once(|| {
            // Without the handler Ctrl-C is a kill, which every write survives.
            let _ = ctrlc::set_handler(|| {
                if REQUESTED.swap(true, SeqCst) || HOLDS.load(SeqCst) == 0 {
                    process::exit(INTERRUPTED);
                }
            });
        });
        Self(())
    }

    /// Holds Ctrl-C back while `work` runs another program.
    ///
    /// That program gets the signal too, and may fail before our handler's thread has run, so a failure waits for it.
    pub fn around<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
        let _hold = Self::start();
        work().inspect_err(|_| std::thread::sleep(HANDLER_DELAY))
    }

    /// Fails once Ctrl-C has been pressed, so that long work unwinds.
    pub fn check(&self) -> Result<()> {
        if REQUESTED.load(SeqCst) { Err(Error::new("interrupted")) } else { Ok(()) }
    }
}

impl Drop for InterruptHold {
    fn drop(&mut self) {
        if HOLDS.fetch_sub(1, SeqCst) == 1 && REQUESTED.load(SeqCst) {
            process::exit(INTERRUPTED);
        }
    }
}
