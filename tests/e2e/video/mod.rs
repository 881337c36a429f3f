//! From a take to a video: `play`, `mux` and `retake render`.

mod media;
mod mux;
mod mux_faults;
mod mux_joins;
