//! Records a game as a take.
