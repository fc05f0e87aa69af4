//! Flags whose values the library parses and checks, as [settings](ignatius::settings).

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use ignatius::settings::{Settings, Value};
use std::ffi::OsStr;
use std::marker::PhantomData;

/// Parses the value of the setting of `S` that has this name.
#[derive(Clone)]
pub struct Setting<S>(&'static str, PhantomData<S>);

impl<S: Settings + Default> Setting<S> {
    pub fn named(name: &'static str) -> Self {
        Self(name, PhantomData)
    }

    /// The defaults, but for this setting. A refusal is its reason, since clap names the flag.
    pub fn alone(&self, value: &Value) -> Result<S, String> {
        let mut settings = S::default();
        settings
            .set(self.0, value)
            .map_err(|refusal| format!("it {}", refusal.reason))?;
        Ok(settings)
    }
}

impl<S: Settings + Default + Clone + Send + Sync> TypedValueParser for Setting<S> {
    type Value = Value;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        text: &OsStr,
    ) -> Result<Value, clap::Error> {
        let setting = self.clone();
        let parse = move |text: String| {
            let value = Value::parse(&text);
            setting.alone(&value).map(|_| value)
        };
        StringValueParser::new()
            .try_map(parse)
            .parse_ref(command, arg, text)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let choices = S::TABLE
            .iter()
            .find(|setting| setting.name == self.0)?
            .choices;
        (!choices.is_empty()).then(|| Box::new(choices.iter().map(PossibleValue::new)) as _)
    }
}
