//! Spreads work over rayon's pool. The web runs the same code on one thread.
//!
//! Results are deterministic: work is split the same way for any number of threads, or in a way
//! that cannot affect the result.

/// Rows per work item of a pass over sprites: enough to amortise locking the work queue.
pub(crate) const PIECE: usize = 8 * 1024;

pub(crate) const CHUNKS_IN_PIECE: usize = 8;

/// Waking a second thread costs about as much as a light pass over this many rows.
const WORTH_THREADS: usize = 24 * 1024;

/// How many threads a pass over `rows` rows should use.
pub(crate) fn threads_for(rows: usize) -> usize {
    if rows < WORTH_THREADS { 1 } else { pool::size().min(rows / PIECE) }
}

/// Calls `work` with every piece. `rows` is the size of the whole job. Allocates nothing.
pub(crate) fn for_each<P>(
    rows: usize,
    pieces: impl Iterator<Item = P> + Send,
    work: impl Fn(P) + Sync,
) {
    let pieces = std::sync::Mutex::new(pieces);
    pool::on_threads(threads_for(rows), &|| {
        // The lock is poisoned only if the iterator panicked, and then there is no next piece.
        while let Some(piece) = pieces.lock().ok().and_then(|mut pieces| pieces.next()) {
            work(piece);
        }
    });
}

/// Runs a large `job` inside the pool, so that the passes in it do not each pay for entering: a
/// thread wake-up and an allocation in rayon.
pub(crate) fn enter<R: Send>(rows: usize, job: impl FnOnce() -> R + Send) -> R {
    if threads_for(rows) > 1 { pool::enter(job) } else { job() }
}

#[cfg(not(target_arch = "wasm32"))]
mod pool {
    pub fn size() -> usize {
        rayon::current_num_threads()
    }

    pub fn on_threads(threads: usize, job: &(dyn Fn() + Sync)) {
        if threads <= 1 {
            return job();
        }
        rayon::join(|| on_threads(threads / 2, job), || on_threads(threads - threads / 2, job));
    }

    pub fn enter<R: Send>(job: impl FnOnce() -> R + Send) -> R {
        rayon::scope(|_| job())
    }
}

#[cfg(target_arch = "wasm32")]
mod pool {
    pub fn size() -> usize {
        1
    }

    pub fn on_threads(_: usize, job: &dyn Fn()) {
        job();
    }

    pub fn enter<R>(job: impl FnOnce() -> R) -> R {
        job()
    }
}
