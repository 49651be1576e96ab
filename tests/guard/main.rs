//! The guard and the shell analysis under it, on real files in throwaway folders.
#![cfg(unix)]

mod after;
mod effects;
mod irreversible;
mod limits;
mod platforms;
mod policy;
mod properties;
mod read_only;
mod sandbox;
mod verdicts;
mod volume;
