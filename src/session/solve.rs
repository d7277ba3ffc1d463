//! Odds, charts and other long sums, worked out where they hold up no other command.

use super::reply::{Failure, Replied, Reply};
use super::run::Asker;
use crate::post::File;
use crate::refusal::Refusable;
use crate::view::rolls::odds::{Figure, alt_text};

pub async fn elsewhere<T: Send + 'static>(
    asker: &dyn Asker,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Failure> {
    let _solver = asker.errand().turn_to_solve().await;
    on_a_thread(work).await
}

/// For a caller that limits how many run at once.
pub async fn on_a_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Failure> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Failure::Fault("a calculation panicked".to_owned()))
}

pub async fn figure<T: Into<Figure>>(
    asker: &dyn Asker,
    in_public: bool,
    solve: impl FnOnce() -> Refusable<T> + Send + 'static,
) -> Replied {
    let draw = move || {
        solve().map(Into::into).map(|figure| (figure.chart.map(|chart| chart.png()).transpose(), figure.text))
    };
    let (png, text) = elsewhere(asker, draw).await??;
    let png = png.map_err(|error| Failure::Fault(format!("a chart could not be drawn: {error}")))?;
    let alt_text = Some(alt_text(&text));
    let files = png.map(|bytes| File { name: "chart.png".to_owned(), bytes, alt_text }).into_iter().collect();
    Ok(Reply { files, ..if in_public { Reply::public(text) } else { Reply::private(text) } })
}
