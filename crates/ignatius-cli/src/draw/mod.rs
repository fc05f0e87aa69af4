//! One scene, drawn to several outputs.
