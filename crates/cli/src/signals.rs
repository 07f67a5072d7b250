//! An interrupted command leaves no draft of its output behind.

use crate::terminal::note;

fn stop() {
    chromarank::io::discard_unfinished();
    note("interrupted");
    std::process::exit(1);
}

pub(crate) fn handle() {
    // This fails only if an earlier call in the same process has set it.
    let _ = ctrlc::set_handler(stop);
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGTERM};
        use std::io::IsTerminal;
        // A handler would undo `nohup`, which ignores hang-ups and takes the terminal away.
        let hang_up = std::io::stderr().is_terminal().then_some(SIGHUP);
        if let Ok(mut signals) =
            signal_hook::iterator::Signals::new(hang_up.into_iter().chain([SIGTERM]))
        {
            std::thread::spawn(move || signals.forever().for_each(|_| stop()));
        }
    }
}
