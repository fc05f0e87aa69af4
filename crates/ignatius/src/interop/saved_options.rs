//! How `serde` sees the options of routes and fields.
//!
//! A binary format has no names, so a new field would shift what follows it in old files. A new variant
//! does not. So newer options ride in a variant of the one field that is an enum.

use crate::model::{Cost, Direction, Error, FieldOptions, Offset, RouteOptions, Ties};
use serde::{Deserialize, Serialize};

/// New variants go last.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Extension {
    Heading(Offset),
    Within(Cost),
    Snap(Cost),
}

/// Defines the saved form of some options, and that of their enum.
macro_rules! saved_options {
    (
        $saved:ident of $options:ident as $name:literal { $($before:ident: $kind:ty,)* },
        $field:ident: $saved_choice:ident of $choice:ident { $first:ident, $second:ident },
        { $($after:ident: $after_kind:ty,)* },
        extended by { $($newer:ident: $variant:ident),* }
    ) => {
        #[derive(Default, Serialize, Deserialize)]
        #[serde(rename = $name, default, deny_unknown_fields)]
        pub(super) struct $saved {
            $($before: $kind,)*
            $field: $saved_choice,
            $($after: $after_kind,)*
        }

        #[derive(Default, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        enum $saved_choice {
            #[default]
            $first,
            $second,
            Extended($choice, Vec<Extension>),
        }

        impl $saved {
            pub fn of(options: &$options) -> Self {
                let extensions = Vec::from_iter([$(options.$newer.map(Extension::$variant)),*].into_iter().flatten());
                let $field = match options.$field {
                    choice if !extensions.is_empty() => $saved_choice::Extended(choice, extensions),
                    $choice::$first => $saved_choice::$first,
                    $choice::$second => $saved_choice::$second,
                };
                Self { $($before: options.$before,)* $field, $($after: options.$after,)* }
            }

            pub fn load(self) -> Result<$options, Error> {
                let ($field, extensions) = match self.$field {
                    $saved_choice::$first => ($choice::$first, Vec::new()),
                    $saved_choice::$second => ($choice::$second, Vec::new()),
                    $saved_choice::Extended(choice, extensions) => (choice, extensions),
                };
                let mut options = $options { $($before: self.$before,)* $field, $($after: self.$after,)* $($newer: None),* };
                for extension in extensions {
                    match extension {
                        $(Extension::$variant(value) => options.$newer = Some(value),)*
                        #[allow(unreachable_patterns, reason = "routes have every option")]
                        _ => return Err(Error::Rules { reason: "a field has no such option" }),
                    }
                }
                Ok(options)
            }
        }
    };
}

saved_options! {
    SavedRouteOptions of RouteOptions as "RouteOptions" { partial: bool, budget: Option<Cost>, open_ends: bool, },
    ties: SavedTies of Ties { Straight, FewestTurns },
    {},
    extended by { heading: Heading, within: Within, snap: Snap }
}

saved_options! {
    SavedFieldOptions of FieldOptions as "FieldOptions" { budget: Option<Cost>, },
    direction: SavedDirection of Direction { From, Towards },
    { open_ends: bool, },
    extended by { heading: Heading }
}
