//! Adventures, from whatever they were written in.

pub mod model;
