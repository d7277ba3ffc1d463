//! Invariants, under seeded random play.
