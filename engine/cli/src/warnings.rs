//! Shows the engine's warnings.

use log::{Level, Log, Metadata, Record};

struct Stderr;

pub fn print_to_stderr() {
    log::set_logger(&Stderr).expect("no other logger is set");
    log::set_max_level(Level::Warn.to_level_filter());
}

impl Log for Stderr {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.level() <= Level::Warn
    }

    fn log(&self, record: &Record) {
        eprintln!("warning: {}", record.args());
    }

    fn flush(&self) {}
}
