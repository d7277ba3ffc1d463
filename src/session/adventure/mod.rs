//! What an adventure needs beyond one action: files and forms.

pub mod files;
pub mod forms;
pub mod pdf;
