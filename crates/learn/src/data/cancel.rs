//! The caller's way to stop long work.

use std::fmt;

/// Says whether to stop. By default it never does.
#[derive(Clone, Copy, Default)]
pub(super) struct Cancel<'a>(pub(super) Option<&'a (dyn Fn() -> bool + Sync)>);

impl fmt::Debug for Cancel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Cancel").finish_non_exhaustive()
    }
}
