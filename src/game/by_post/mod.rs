//! Playing by post.

pub mod answers;
pub mod attendance;
pub mod awaited;
pub mod deadlines;
pub mod imported;
pub mod log;
pub mod notebook;
pub mod pace;
pub mod posts;
pub mod prose;
pub mod quiet;
pub mod reminders;
pub mod requests;
pub mod speakers;
pub mod whispers;
