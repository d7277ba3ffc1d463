//! Getting about.

pub mod checks;
pub mod delve;
pub mod effort;
pub mod hooks;
pub mod jump;
pub mod leaving;
pub mod march;
pub mod rolling;
pub mod skills;
pub mod tables;
pub mod town;
pub mod travel;
pub mod wanderers;
