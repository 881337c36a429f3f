//! The take and its text forms, through the public API.

mod damaged;
mod newer;
mod script;
mod takes;
mod whole;
