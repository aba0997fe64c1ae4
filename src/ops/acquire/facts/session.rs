//! A running provider, started again whenever a question ends or blocks it.

use std::cell::Cell;
use std::path::Path;
use std::pin::pin;
use std::time::{Duration, Instant};

use bytes::Bytes;
use rmpv::Value;
use tokio::runtime::{self, Runtime};

use super::grpc::Channel;
use super::process::{self, Process, Protocol};
use super::wire::{self, Diagnostic, Plan, Request, Subject};

/// What the provider prints goes to this stream, and blocks it if nobody reads.
const OUTPUT_STREAM: &str = "plugin.GRPCStdio/StreamStdio";
/// How often a wait looks whether it is to stop.
const TICK: Duration = Duration::from_millis(100);
/// A large provider takes long to start on a busy machine, so a shorter timeout does not apply to starting.
const MIN_START_TIMEOUT: Duration = Duration::from_secs(120);

/// Why a question got no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Silence {
    /// The provider ended, as it does on a panic.
    Crashed,
    /// It did not answer in time.
    Hung,
    /// It is alive, but turned the call down.
    Refused,
    /// The entity has used up its calls or its crashes.
    Spent,
    /// No question can be asked any more, for this reason.
    Over(String),
}

/// What one entity may still use. It is counted, not timed, so that every machine learns the same.
#[derive(Clone, Copy, Default)]
pub struct Budget {
    pub calls: usize,
    pub crashes: usize,
}

/// The worst that happened since the last [`Session::begin`].
#[derive(Clone, Default)]
pub struct Trouble {
    pub crashes: usize,
    pub hung: bool,
}

pub struct Session<'a> {
    executable: &'a Path,
    timeout: Duration,
    is_interrupted: &'a dyn Fn() -> bool,
    running: Option<Running>,
    /// Known once the provider has been started.
    needs_schema: Cell<Option<bool>>,
    runtime: Runtime,
    budget: Budget,
    pub trouble: Trouble,
    /// Set once the provider cannot be started, or the user has interrupted.
    pub over: Option<String>,
}

struct Running {
    channel: Channel,
    protocol: Protocol,
    _process: Process,
}

impl<'a> Session<'a> {
    pub fn new(executable: &'a Path, timeout: Duration, is_interrupted: &'a dyn Fn() -> bool) -> Result<Self, String> {
        let runtime = runtime::Builder::new_current_thread().enable_all().build().map_err(|error| error.to_string())?;
        let (needs_schema, budget, trouble) = Default::default();
        Ok(Self {
            executable,
            timeout,
            is_interrupted,
            running: None,
            needs_schema,
            runtime,
            budget,
            trouble,
            over: None,
        })
    }

    /// Turns to another entity.
    pub fn begin(&mut self, budget: Budget) {
        self.budget = budget;
        self.trouble = Trouble::default();
    }

    /// Makes the next question go to a new process, with another home folder.
    pub fn restart(&mut self) {
        self.running = None;
    }

    pub fn validate(&mut self, subject: Subject, config: &Value) -> Result<Vec<Diagnostic>, Silence> {
        self.ask(Request::Validate { subject, config }).map(|answer| wire::diagnostics(subject, answer))
    }

    pub fn plan(&mut self, resource: &str, prior: &Value, proposed: &Value, config: &Value) -> Result<Plan, Silence> {
        self.ask(Request::Plan { resource, prior, proposed, config }).map(wire::plan)
    }

    fn ask(&mut self, request: Request) -> Result<Bytes, Silence> {
        if let Some(reason) = &self.over {
            return Err(Silence::Over(reason.clone()));
        }
        if self.budget.calls == 0 || self.trouble.hung || self.trouble.crashes >= self.budget.crashes {
            return Err(Silence::Spent);
        }
        self.budget.calls -= 1;
        let answer = self.running.take().map_or_else(|| self.start(), Ok).and_then(|running| {
            let answer = self.call(&running, request, self.timeout);
            if matches!(answer, Ok(_) | Err(Silence::Refused)) {
                self.running = Some(running);
            }
            answer
        });
        match &answer {
            Err(Silence::Crashed) => self.trouble.crashes += 1,
            Err(Silence::Hung) => self.trouble.hung = true,
            Err(Silence::Over(reason)) => self.over = Some(reason.clone()),
            Ok(_) | Err(Silence::Refused | Silence::Spent) => {}
        }
        answer
    }

    fn start(&self) -> Result<Running, Silence> {
        self.try_start().map_err(|silence| match silence {
            Silence::Hung => Silence::Over("it did not start in time".to_owned()),
            Silence::Crashed | Silence::Refused | Silence::Spent => Silence::Over("it ended as it started".to_owned()),
            Silence::Over(_) => silence,
        })
    }

    fn try_start(&self) -> Result<Running, Silence> {
        let timeout = self.timeout.max(MIN_START_TIMEOUT);
        let (process, first_line) =
            Process::start(self.executable).map_err(|error| Silence::Over(format!("it cannot be run: {error}")))?;
        let (protocol, endpoint) = process::handshake(&self.wait(first_line, timeout)?.unwrap_or_default())
            .ok_or_else(|| Silence::Over("it does not start as a provider of protocol 5 or 6".to_owned()))?;
        let channel = (self.wait(Channel::connect(&endpoint), timeout)?)
            .map_err(|error| Silence::Over(format!("it cannot be reached: {error}")))?;
        self.runtime.spawn(channel.clone().call(OUTPUT_STREAM.to_owned(), Vec::new()));

        let running = Running { channel, protocol, _process: process };
        // An older provider sets itself up only when it is asked for its schema, which takes a large one seconds.
        match self.needs_schema.get() {
            Some(true) => {}
            Some(false) => return Ok(running),
            None => {
                let metadata = self.call(&running, Request::Metadata, timeout);
                self.needs_schema.set(Some(!metadata.is_ok_and(wire::is_schema_optional)));
                // A mux that was asked for its metadata goes on to take each resource for a duplicate.
                drop(running);
                return self.try_start();
            }
        }
        match self.call(&running, Request::Schema, timeout) {
            Ok(_) | Err(Silence::Refused) => Ok(running),
            Err(silence) => Err(silence),
        }
    }

    fn call(&self, running: &Running, request: Request, timeout: Duration) -> Result<Bytes, Silence> {
        let call = running.channel.clone().call(request.method(running.protocol), request.encode());
        match self.wait(call, timeout)? {
            Ok(answer) => answer.ok_or(Silence::Refused),
            Err(error) if error.is_reset() => Err(Silence::Refused),
            Err(_) => Err(Silence::Crashed),
        }
    }

    fn wait<T>(&self, work: impl Future<Output = T>, timeout: Duration) -> Result<T, Silence> {
        let started = Instant::now();
        let mut work = pin!(work);
        self.runtime.block_on(async {
            loop {
                if (self.is_interrupted)() {
                    return Err(Silence::Over("interrupted".to_owned()));
                }
                match tokio::time::timeout(TICK, &mut work).await {
                    Ok(done) => return Ok(done),
                    Err(_) if started.elapsed() >= timeout => return Err(Silence::Hung),
                    Err(_) => {}
                }
            }
        })
    }
}
