# Runs the library's own tests optimised, and so at their full depth.

cargo test --package ignatius --lib --all-features --profile thorough
