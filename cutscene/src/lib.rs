//! Runs XML step trees, in a game or into a take.
