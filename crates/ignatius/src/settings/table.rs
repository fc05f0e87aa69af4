//! Setting and reading by name, from a table that lists each setting once.

use super::value::{Fault, Value};
use std::fmt;

/// One row of a type's [table](Settings::TABLE).
pub struct Setting<T> {
    /// As Python spells it, such as `cell_size`.
    pub name: &'static str,
    /// The names that it accepts, if it accepts some.
    pub choices: &'static [&'static str],
    pub(super) set: fn(&mut T, &Value) -> Result<(), Fault>,
    pub(super) get: fn(&T) -> Value,
}

/// A value whose parts can be set by name: a [`Rulebook`](crate::Rulebook),
/// [`RouteOptions`](crate::RouteOptions) or [`FieldOptions`](crate::FieldOptions).
pub trait Settings: Sized + 'static {
    /// All its settings.
    const TABLE: &'static [Setting<Self>];

    /// Changes one setting. Whether it suits the others is checked when they are used.
    ///
    /// # Errors
    /// If there is no such setting, or it cannot have this value.
    fn set(&mut self, name: &str, value: &Value) -> Result<(), SettingError> {
        let refusal = |reason, is_wrong_kind| SettingError {
            name: name.to_owned(),
            reason,
            is_wrong_kind,
        };
        let Some(setting) = Self::TABLE.iter().find(|setting| setting.name == name) else {
            let names = Vec::from_iter(Self::TABLE.iter().map(|setting| setting.name));
            return Err(refusal(
                format!("is not known; some that are: {}", names.join(", ")),
                true,
            ));
        };
        if *value == Value::None {
            return Ok(());
        }
        (setting.set)(self, value).map_err(|fault| match fault {
            Fault::Kind(expected) => refusal(format!("must be {expected}, not {value}"), true),
            Fault::Range(expected) => refusal(format!("must be {expected}, not {value}"), false),
            Fault::Refused(error) => refusal(format!("is refused: {error}"), false),
        })
    }

    /// Changes all the settings that a user gave together, in whatever order.
    ///
    /// # Errors
    /// As [`set`](Self::set), or if one of them is [overruled](Self::check_given) by the others.
    fn set_all(&mut self, given: &[(impl AsRef<str>, Value)]) -> Result<(), SettingError> {
        let mut given = given.iter().map(|(name, value)| (name.as_ref(), value));
        (given.clone()).try_for_each(|(name, value)| self.set(name, value))?;
        given.try_for_each(|(name, value)| self.check_given(name, value))
    }

    /// Checks that a value which was set is not overruled by the other settings.
    ///
    /// # Errors
    /// If it is.
    fn check_given(&self, _name: &str, _value: &Value) -> Result<(), SettingError> {
        Ok(())
    }

    /// Each setting's name, with the value that would [set](Self::set) it as it is.
    fn values(&self) -> impl Iterator<Item = (&'static str, Value)> {
        Self::TABLE
            .iter()
            .map(|setting| (setting.name, (setting.get)(self)))
    }
}

/// Why a setting was refused. It displays as its name and then its reason.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SettingError {
    /// As it was given.
    pub name: String,
    /// The rest of the sentence, such as `must be a number, not "ten"`.
    pub reason: String,
    /// The name is unknown or the value is of another kind, which most languages call a type error.
    pub is_wrong_kind: bool,
}

impl fmt::Display for SettingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name, self.reason)
    }
}

impl std::error::Error for SettingError {}
