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
}

/// Defines the saved form of some options, and that of their enum.
macro_rules! saved_options {
    (
        $saved:ident of $options:ident as $name:literal { $($before:ident: $kind:ty,)* },
        $field:ident: $saved_choice:ident of $choice:ident { $first:ident, $second:ident },
        { $($after:ident: $after_kind:ty,)* }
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
                let $field = match (options.$field, options.heading) {
                    (choice, Some(heading)) => $saved_choice::Extended(choice, vec![Extension::Heading(heading)]),
                    ($choice::$first, None) => $saved_choice::$first,
                    ($choice::$second, None) => $saved_choice::$second,
                };
                Self { $($before: options.$before,)* $field, $($after: options.$after,)* }
            }

            pub fn load(self) -> Result<$options, Error> {
                let ($field, extensions) = match self.$field {
                    $saved_choice::$first => ($choice::$first, Vec::new()),
                    $saved_choice::$second => ($choice::$second, Vec::new()),
                    $saved_choice::Extended(choice, extensions) => (choice, extensions),
                };
                let heading = extensions.last().map(|&Extension::Heading(heading)| heading);
                Ok($options { $($before: self.$before,)* $field, $($after: self.$after,)* heading })
            }
        }
    };
}

saved_options! {
    SavedRouteOptions of RouteOptions as "RouteOptions" { partial: bool, budget: Option<Cost>, open_ends: bool, },
    ties: SavedTies of Ties { Straight, FewestTurns },
    {}
}

saved_options! {
    SavedFieldOptions of FieldOptions as "FieldOptions" { budget: Option<Cost>, },
    direction: SavedDirection of Direction { From, Towards },
    { open_ends: bool, }
}
