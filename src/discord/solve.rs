//! Odds, charts and other long sums, worked out where they hold up no other command.

use super::ask::{Answered, Ask, Failure};
use super::reply::Answer;

use crate::post::File;
use crate::refusal::Outcome;
use crate::view::odds::{Figure, alt_text};

pub async fn elsewhere<T: Send + 'static>(
    ask: &Ask,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Failure> {
    let _solver = ask.bot.solvers.acquire().await;
    tokio::task::spawn_blocking(work).await.map_err(|_| Failure::Fault("a calculation panicked".to_owned()))
}

pub async fn figure<T: Into<Figure>>(
    ask: &Ask,
    in_public: bool,
    solve: impl FnOnce() -> Outcome<T> + Send + 'static,
) -> Answered {
    let draw = move || {
        solve().map(Into::into).map(|figure| (figure.chart.map(|chart| chart.png()).transpose(), figure.text))
    };
    let (png, text) = elsewhere(ask, draw).await??;
    let png = png.map_err(|error| Failure::Fault(format!("a chart could not be drawn: {error}")))?;
    let alt_text = Some(alt_text(&text));
    let files = png.map(|bytes| File { name: "chart.png".to_owned(), bytes, alt_text }).into_iter().collect();
    Ok(Answer { files, ..if in_public { Answer::public(text) } else { Answer::private(text) } })
}
