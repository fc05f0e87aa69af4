//! Generators, stress tests and problem packages.
