//! Reads a page's query as flags, and forgives what links do to it.

use std::ffi::OsString;

use clap::Command;

/// Leaves out the names that the command lacks, since any site may add its own to a link, and takes
/// `?autoplay=true` for `--autoplay`.
pub fn flags(mut command: Command, args: Vec<OsString>) -> Vec<OsString> {
    // This adds `--help` and `--version`.
    command.build();
    let flag = |arg: OsString| {
        let text = arg.to_str()?.strip_prefix("--")?;
        let (name, value) = text.split_once('=').map_or((text, None), |(a, b)| (a, Some(b)));
        let known = command.get_arguments().find(|known| known.get_long() == Some(name))?;
        if known.get_action().takes_values() {
            return value.is_some().then_some(arg);
        }
        let is_off =
            |value: &str| ["false", "0", "no", "off"].contains(&&*value.to_ascii_lowercase());
        (!value.is_some_and(is_off)).then(|| format!("--{name}").into())
    };
    let mut args = args.into_iter();
    args.next().into_iter().chain(args.filter_map(flag)).collect()
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, Parser};

    use crate::options::Options;

    #[test]
    fn a_link_keeps_only_the_flags_that_it_means() {
        for (given, meant) in [
            ("--ref=x --si word -e=1 --sprites=5", "--sprites=5"),
            ("--autoplay=true --stats=1 --autoplay", "--autoplay --stats --autoplay"),
            ("--autoplay=False --stats=0 --scene", ""),
            ("--scene=world --scene=swarm", "--scene=world --scene=swarm"),
            ("--help=yes", "--help"),
        ] {
            let args =
                |text: &str| format!("demo {text}").split_whitespace().map(From::from).collect();
            let flags = super::flags(Options::command(), args(given));
            assert_eq!(flags, args(meant) as Vec<_>);
            assert_eq!(Options::try_parse_from(flags).is_ok(), meant != "--help", "{given}");
        }
    }
}
