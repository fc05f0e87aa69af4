//! The options of routes and of fields. The library's [settings](ignatius::settings) name and check them.

use crate::status::{Status, create, guard, need};
use crate::values::{number_setting, text_setting};
use ignatius::settings::Settings;
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// Options for any number of routes.
pub struct RouteOptions(ignatius::RouteOptions);

/// Options for any number of fields.
pub struct FieldOptions(ignatius::FieldOptions);

/// A null pointer stands for the defaults.
pub fn route_options(options: Option<&RouteOptions>) -> ignatius::RouteOptions {
    options.map(|options| options.0).unwrap_or_default()
}

/// A null pointer stands for the defaults.
pub fn field_options(options: Option<&FieldOptions>) -> ignatius::FieldOptions {
    options.map(|options| options.0).unwrap_or_default()
}

/// Makes the default options of a route.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_route_options_new(
    out: Option<&mut MaybeUninit<Option<Box<RouteOptions>>>>,
) -> Status {
    create(out, || Ok(RouteOptions(Default::default())))
}

/// Sets an option by name, such as "partial" to "true". Values are as in `ignatius_rules_set`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_route_options_set(
    options: Option<&mut RouteOptions>,
    name: *const c_char,
    value: *const c_char,
) -> Status {
    guard(|| {
        let (name, value) = unsafe { text_setting(name, value) }?;
        Ok(need!(options).0.set(name, &value)?)
    })
}

/// Sets an option that is one number, such as "budget".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_route_options_set_number(
    options: Option<&mut RouteOptions>,
    name: *const c_char,
    value: f64,
) -> Status {
    guard(|| {
        let (name, value) = unsafe { number_setting(name, value) }?;
        Ok(need!(options).0.set(name, &value)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn ignatius_route_options_free(options: Option<Box<RouteOptions>>) {
    drop(options);
}

/// Makes the default options of a field.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_field_options_new(
    out: Option<&mut MaybeUninit<Option<Box<FieldOptions>>>>,
) -> Status {
    create(out, || Ok(FieldOptions(Default::default())))
}

/// Sets an option by name, such as "direction" to "towards". Values are as in `ignatius_rules_set`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_field_options_set(
    options: Option<&mut FieldOptions>,
    name: *const c_char,
    value: *const c_char,
) -> Status {
    guard(|| {
        let (name, value) = unsafe { text_setting(name, value) }?;
        Ok(need!(options).0.set(name, &value)?)
    })
}

/// Sets an option that is one number, such as "budget".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_field_options_set_number(
    options: Option<&mut FieldOptions>,
    name: *const c_char,
    value: f64,
) -> Status {
    guard(|| {
        let (name, value) = unsafe { number_setting(name, value) }?;
        Ok(need!(options).0.set(name, &value)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn ignatius_field_options_free(options: Option<Box<FieldOptions>>) {
    drop(options);
}
