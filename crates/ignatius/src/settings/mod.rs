//! Rules and options by name, for programs that take them from a command line, a script or a file.
//!
//! The names, what each accepts and the messages for all else are here, and nowhere else. The command
//! and the bindings only turn their users' arguments into [`Value`]s.
//!
//! ```
//! use ignatius::settings::{Settings, Value};
//! use ignatius::{Grid, Rulebook};
//!
//! let mut rulebook = Rulebook::new();
//! rulebook.set("moves", &Value::parse("8"))?;
//! rulebook.set("cell_size", &Value::parse("3,4"))?;
//! let grid = Grid::new(2, 2, vec![1u8; 4])?.with_rulebook(rulebook)?;
//! assert_eq!(grid.route((0, 0), (1, 1))?.unwrap().cost(), 5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod choice;
mod options;
mod rules;
mod table;
mod value;
mod walk;

pub use table::{Setting, SettingError, Settings};
pub use value::Value;
