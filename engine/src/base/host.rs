//! Arguments, printing and a clock that work on the web too, where those of `std` do nothing or
//! panic.
//!
//! ```
//! use bowsprite::host;
//!
//! let start = host::clock();
//! let verbose = host::args().iter().any(|argument| argument == "--verbose");
//! host::print(format_args!("verbose: {verbose}, after {:?}", host::clock() - start));
//! ```

use std::ffi::OsString;
use std::fmt::{Arguments, Display};
use std::process::ExitCode;
use std::time::Duration;

#[cfg(target_arch = "wasm32")]
use crate::base::browser::{self, Channel};

/// The program's name and then its arguments, ready for a parser such as clap.
///
/// On the web they come from the query string: `?level=2&mute&=word` gives `--level=2`, `--mute`
/// and `word`. What hosts and links add is left out: `v`, `fbclid`, `gclid` and `utm_*`.
pub fn args() -> Vec<OsString> {
    #[cfg(target_arch = "wasm32")]
    return browser::take_list(browser::bowsprite_arguments())
        .into_iter()
        .map(From::from)
        .collect();
    #[cfg(not(target_arch = "wasm32"))]
    std::env::args_os().collect()
}

/// Writes a line to standard output, or with the browser's `console.log`.
pub fn print(line: impl Display) {
    #[cfg(target_arch = "wasm32")]
    browser::say(Channel::Output, &line.to_string());
    #[cfg(not(target_arch = "wasm32"))]
    println!("{line}");
}

/// Writes a line to standard error, or with the browser's `console.info`.
pub fn note(line: impl Display) {
    #[cfg(target_arch = "wasm32")]
    browser::say(Channel::Note, &line.to_string());
    #[cfg(not(target_arch = "wasm32"))]
    eprintln!("{line}");
}

/// Says why the game cannot go on, and gives the status for `main` to return. The message goes to
/// standard error, or to the browser's console and the page, which then runs no more frames.
#[must_use]
pub fn fail(message: impl Display) -> ExitCode {
    #[cfg(target_arch = "wasm32")]
    browser::say(Channel::Failure, &message.to_string());
    #[cfg(not(target_arch = "wasm32"))]
    eprintln!("{message}");
    ExitCode::FAILURE
}

/// The time since some moment of this run. It never goes back. Browsers round it, to 0.1 ms in
/// Chromium and up to 1 ms in others.
pub fn clock() -> Duration {
    #[cfg(target_arch = "wasm32")]
    return Duration::from_nanos((browser::bowsprite_now() * 1e6) as u64);
    #[cfg(not(target_arch = "wasm32"))]
    {
        use std::{sync::LazyLock, time::Instant};
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }
}

/// Tells the user of something that the engine has worked around.
macro_rules! warning {
    ($($message:tt)+) => { $crate::base::host::warn(module_path!(), format_args!($($message)+)) };
}
pub(crate) use warning;

/// Uses `log` if the game has a logger, else prints. Installing our own would block the game's.
#[cold]
pub(crate) fn warn(target: &str, message: Arguments) {
    if log::max_level() != log::LevelFilter::Off {
        return log::log!(target: target, log::Level::Warn, "{message}");
    }
    #[cfg(target_arch = "wasm32")]
    browser::say(Channel::Warning, &message.to_string());
    #[cfg(not(target_arch = "wasm32"))]
    eprintln!("warning: {message}");
}
