//! No code. Cargo builds a library again for each set of features, and the xtask, the tests and the
//! wheel each turn on a few of their own. This crate turns on them all, so that they share a build.
