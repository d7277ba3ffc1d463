//! The optional health endpoint.

use std::sync::Arc;

use axum::http::StatusCode;
use axum::{Json, Router, routing};
use serde_json::json;
use serenity::all::{ConnectionStage, ShardManager};
use tokio::net::TcpListener;

use super::bot::Bot;

pub async fn serve(listener: TcpListener, bot: Arc<Bot>, shards: Arc<ShardManager>) {
    let report = async move || {
        let connected = shards
            .runners
            .lock()
            .await
            .values()
            .filter(|runner| runner.stage == ConnectionStage::Connected)
            .count();
        let is_connected = connected == bot.shards.count();
        let age = bot.alarms.oldest_letter().map_or(0, |since| bot.clock.now() - since);
        let status = if is_connected { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
        (status, Json(json!({"gateway_connected": is_connected, "outbox_age_seconds": age})))
    };
    if let Err(error) = axum::serve(listener, Router::new().route("/health", routing::get(report))).await {
        tracing::error!("the health endpoint stopped: {error}");
    }
}
