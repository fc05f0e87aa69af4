//! Judging the maze problem: generators, validators, stress tests and packages.

pub mod input;
