//! The thread that notices saved files.
//!
//! It polls, which works alike on every system and file server, and through editors that save by
//! renaming. An idle round allocates nothing.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use super::Recipe;
use crate::asset::{Atlas, AtlasId};

/// A constant, so that the watcher and the readers that it calls are dead code in a web build.
const ENABLED: bool = cfg!(not(target_family = "wasm"));
const INTERVAL: Duration = Duration::from_millis(100);

/// The thread starts with the first watched atlas, and ends when this is dropped.
#[derive(Default)]
pub(crate) struct Watcher(Option<Link>);

struct Link {
    /// `None` ends a watch.
    orders: Sender<(AtlasId, Option<Recipe>)>,
    /// Never locked: the mutex only makes [`Assets`](crate::Assets) `Sync`.
    reloaded: Mutex<Receiver<(AtlasId, Atlas)>>,
}

impl Watcher {
    pub fn watch(&mut self, id: AtlasId, recipe: Recipe) {
        if ENABLED {
            self.0.get_or_insert_with(Link::start).order(id, Some(recipe));
        }
    }

    pub fn forget(&self, id: AtlasId) {
        if let Some(link) = self.0.as_ref().filter(|_| ENABLED) {
            link.order(id, None);
        }
    }

    #[inline]
    pub fn next_reloaded(&mut self) -> Option<(AtlasId, Atlas)> {
        self.0.as_mut().filter(|_| ENABLED)?.reloaded.get_mut().ok()?.try_recv().ok()
    }
}

impl Link {
    fn start() -> Self {
        let ((orders, inbox), (outbox, reloaded)) = (channel(), channel());
        let thread = std::thread::Builder::new().name("bowsprite reload".to_owned());
        if let Err(cause) = thread.spawn(move || run(&inbox, &outbox)) {
            crate::base::host::warning!("art will not be reloaded: cannot start a thread: {cause}");
        }
        Self { orders, reloaded: Mutex::new(reloaded) }
    }

    fn order(&self, id: AtlasId, recipe: Option<Recipe>) {
        // A thread that could not start has been reported.
        let _ = self.orders.send((id, recipe));
    }
}

fn run(inbox: &Receiver<(AtlasId, Option<Recipe>)>, outbox: &Sender<(AtlasId, Atlas)>) {
    let mut watches = HashMap::new();
    let mut next_round = Instant::now() + INTERVAL;
    loop {
        match inbox.recv_timeout(next_round.saturating_duration_since(Instant::now())) {
            Ok((id, Some(recipe))) => _ = watches.insert(id, Watch::new(recipe)),
            Ok((id, None)) => _ = watches.remove(&id),
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                let start = Instant::now();
                watches.values_mut().for_each(Watch::look);
                // Sleep in proportion to the work, so that polling takes at most 2% of a core.
                let rest = INTERVAL.max(start.elapsed() * 50);
                for (&id, watch) in &mut watches {
                    match watch.reload() {
                        Some(Ok(atlas)) => _ = outbox.send((id, atlas)),
                        Some(Err(error)) => {
                            crate::base::host::warning!("keeping the old art: {error}")
                        }
                        None => {}
                    }
                }
                next_round = Instant::now() + rest;
            }
        }
    }
}

pub(super) struct Watch {
    recipe: Recipe,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Current,
    Changing,
    Settled,
}

impl Watch {
    pub fn new(recipe: Recipe) -> Self {
        Self { recipe, state: State::Current }
    }

    pub fn look(&mut self) {
        let changes = self.recipe.versions.iter_mut().map(|version| usize::from(version.refresh()));
        if changes.sum::<usize>() > 0 {
            self.state = State::Changing;
        } else if self.state == State::Changing {
            self.state = State::Settled;
        }
    }

    /// Debounce: reloads once the files have changed and then stayed the same for one poll.
    pub fn reload(&mut self) -> Option<Result<Atlas, crate::Error>> {
        (self.state == State::Settled).then(|| {
            self.state = State::Current;
            self.recipe.follow()
        })
    }
}
