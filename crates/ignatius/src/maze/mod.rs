//! The maze of HDU 1026.
