//! The one error type.

use std::fmt;

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Anything that can go wrong in the engine. The message names the cause and the numbers.
///
/// `Debug` prints the message too, so that `fn main() -> Result<(), Error>` reads well.
pub struct Error(Box<Inner>);

struct Inner {
    kind: ErrorKind,
    message: String,
    cause: Option<Cause>,
}

/// The category of an [`Error`], for a game that handles some of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Bytes that are not what their format says.
    Decode,
    /// Arguments that make no sense, such as a grid with no columns.
    Invalid,
    /// A stated limit was passed.
    Limit,
    /// No frame, clip, camera or sprite answers to the name or id.
    NotFound,
    /// A handle to something that has been removed, such as an atlas or a material.
    Stale,
    /// A file could not be read or written.
    Io,
    /// The window system or the graphics driver cannot do what was asked.
    Platform,
    /// A game's system failed, or could not borrow what it asked for.
    System,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Inner { kind, message: message.into(), cause: None }))
    }

    #[cold]
    pub(crate) fn caused_by(mut self, cause: Cause) -> Self {
        self.0.cause = Some(cause);
        self
    }

    /// Puts the file, frame or system in which the error arose before its message.
    #[cold]
    pub(crate) fn within(mut self, place: impl fmt::Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    /// A failure of the game's own, from a message or another error, for a function that returns
    /// this type. Its kind is [`ErrorKind::System`].
    ///
    /// ```
    /// # use bowsprite::Error;
    /// let lives = "three".parse::<u32>().map_err(Error::other);
    /// assert_eq!(lives.unwrap_err().to_string(), "invalid digit found in string");
    /// ```
    #[cold]
    pub fn other(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        match cause.into().downcast::<Self>() {
            Ok(ours) => *ours,
            Err(theirs) => Self::new(ErrorKind::System, theirs.to_string()).caused_by(theirs),
        }
    }

    /// What `Display` writes.
    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }

    /// The category of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }
}

/// The errors that left parts out of this frame. A stage that fails adds one and continues.
#[derive(Default, shipyard::Unique)]
pub(crate) struct Omissions(pub Vec<Error>);

/// Builds an [`Error`] from the name of an [`ErrorKind`] and a format string.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::base::error::Error::new($crate::base::error::ErrorKind::$kind, format!($($message)+))
    };
}
pub(crate) use error;

/// Checks that a slice has one item for each item of the slice that it goes with.
pub(crate) fn same_length(first: (&str, usize), second: (&str, usize)) -> Result<(), Error> {
    if first.1 == second.1 {
        return Ok(());
    }
    let ((first, expected), (second, found)) = (first, second);
    Err(error!(Invalid, "{expected} {first} but {found} {second}: the lengths must be equal"))
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // On the web, `std` formats `main`'s error but prints nothing, so give the page a copy.
        #[cfg(target_arch = "wasm32")]
        crate::base::browser::say(crate::base::browser::Channel::Suspect, &self.0.message);
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.cause.as_deref().map(|cause| cause as _)
    }
}

impl From<shipyard::error::GetStorage> for Error {
    fn from(error: shipyard::error::GetStorage) -> Self {
        error!(System, "{error}")
    }
}

impl From<shipyard::error::MissingComponent> for Error {
    fn from(error: shipyard::error::MissingComponent) -> Self {
        error!(NotFound, "{error}")
    }
}
