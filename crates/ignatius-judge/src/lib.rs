//! Judging the maze problem: generators, validators, stress tests and packages.

pub mod advice;
pub mod case;
pub mod family;
pub mod package;
pub mod stress;
pub mod strict;
pub mod suite;
pub mod verdict;
