//! What a test does when the machine lacks something that it needs.

use std::fmt::Display;
use std::io::Write;

/// Says that a check is left out. With `BOWSPRITE_FULL_TESTS` set, as `ci/test` has it, it fails
/// the test instead. No test may skip a check in any other way.
#[track_caller]
pub fn not_run(cause: impl Display) {
    assert!(std::env::var_os("BOWSPRITE_FULL_TESTS").is_none(), "cannot run: {cause}");
    // Straight to the stream, which the test harness does not capture.
    _ = writeln!(std::io::stderr(), "NOT RUN: {cause}");
}
