//! Bakes resolution tables from profiled laps.
