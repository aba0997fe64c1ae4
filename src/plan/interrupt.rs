//! Holding Ctrl-C back until temporary files are gone.

use std::process;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::{consts, flag};

use crate::error::{Error, Result};

/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;
const SIGNALS: &[i32] = &[
    consts::SIGINT,
    consts::SIGTERM,
    #[cfg(unix)]
    consts::SIGHUP,
];

static HOLDS: AtomicUsize = AtomicUsize::new(0);

/// The signal handler itself sets these flags. So when Ctrl-C ends a program that we run, we already know why it failed.
static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags::default();
    for &signal in SIGNALS {
        // Without the handlers Ctrl-C is a kill, which every write survives.
        for ends_at_once in [&flags.released, &flags.requested] {
            let _ = flag::register_conditional_shutdown(signal, INTERRUPTED, Arc::clone(ends_at_once));
        }
        let _ = flag::register(signal, Arc::clone(&flags.requested));
    }
    flags
});

#[derive(Default)]
struct Flags {
    /// Whether every hold is gone.
    released: Arc<AtomicBool>,
    requested: Arc<AtomicBool>,
}

/// While a hold exists, Ctrl-C is only noted. The process ends quietly when the last hold is dropped.
///
/// Declare it before whatever cleans up on drop. A second Ctrl-C ends the process at once.
pub struct InterruptHold(());

impl InterruptHold {
    pub fn start() -> Self {
        HOLDS.fetch_add(1, SeqCst);
        FLAGS.released.store(false, SeqCst);
        Self(())
    }

    /// Holds Ctrl-C back while `work` runs.
    pub fn around<T>(work: impl FnOnce() -> T) -> T {
        let _hold = Self::start();
        work()
    }

    /// Fails once Ctrl-C has been pressed, so that long work unwinds.
    pub fn check(&self) -> Result<()> {
        if FLAGS.requested.load(SeqCst) { Err(Error::new("interrupted")) } else { Ok(()) }
    }
}

impl Drop for InterruptHold {
    fn drop(&mut self) {
        if HOLDS.fetch_sub(1, SeqCst) == 1 {
            FLAGS.released.store(true, SeqCst);
            if FLAGS.requested.load(SeqCst) {
                process::exit(INTERRUPTED);
            }
        }
    }
}
