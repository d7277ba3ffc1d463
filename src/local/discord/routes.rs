//! The HTTP routes, and what all requests go through: the token, the count and any injected trouble.

use std::future::pending;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::{DefaultBodyLimit, RawPathParams, Request, State};
use axum::http::{Method, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodFilter, MethodRouter, get, on};
use axum::{Json, Router};
use serde_json::json;

use super::call::{Call, read_call};
use super::fault::{FaultKind, Refusal};
use super::trouble::{Presence, Route, Trouble};
use super::world::{Shared, World};
use super::{channels, gateway, registry, replies, webhooks, wire};

const MOST_REQUEST_BYTES: usize = 25 << 20;
const PAGE: Html<&str> = Html("<!DOCTYPE html><title>One moment</title>");
const DAILY_SESSIONS: usize = 1000;

pub(super) fn router(shared: Arc<Shared>) -> Router {
    use MethodFilter as M;
    let api = [
        ("/gateway", M::GET, Route::Gateway),
        ("/gateway/bot", M::GET, Route::GatewayBot),
        ("/oauth2/applications/@me", M::GET, Route::Application),
        ("/applications/{app}/commands", M::PUT, Route::Commands),
        ("/applications/{app}/commands", M::GET, Route::ReadCommands),
        ("/guilds/{id}", M::GET, Route::Server),
        ("/guilds/{id}/members/{user}", M::GET, Route::Member),
        ("/channels/{channel}", M::GET, Route::Channel),
        ("/interactions/{id}/{token}/callback", M::POST, Route::Callback),
        ("/webhooks/{app}/{token}/messages/@original", M::PATCH, Route::EditOriginal),
        ("/webhooks/{app}/{token}", M::POST, Route::FollowUp),
        ("/channels/{channel}/messages", M::POST, Route::CreateMessage),
        ("/channels/{channel}/messages/{id}", M::PATCH, Route::EditMessage),
        ("/channels/{channel}/messages/{id}", M::DELETE, Route::DeleteMessage),
        ("/channels/{channel}/webhooks", M::GET, Route::ListWebhooks),
        ("/channels/{channel}/webhooks", M::POST, Route::CreateWebhook),
        ("/webhooks/{app}/{token}", M::PATCH, Route::ModifyWebhook),
        ("/webhooks/{app}/{token}/messages/{id}", M::PATCH, Route::WebhookEdit),
        ("/webhooks/{app}/{token}/messages/{id}", M::DELETE, Route::WebhookDelete),
        ("/webhooks/{app}/{token}", M::DELETE, Route::DeleteWebhook),
        ("/users/@me/channels", M::POST, Route::OpenDm),
    ];
    api.into_iter()
        .fold(Router::new(), |router, (path, method, route)| {
            router.route(&format!("/api/v10{path}"), endpoint(method, route))
        })
        .route("/attachments/{id}/{key}", endpoint(M::GET, Route::Attachment))
        .route("/gateway", get(gateway::upgrade))
        .route("/gateway/", get(gateway::upgrade))
        .route("/resume/", get(gateway::upgrade))
        .fallback(unknown_route)
        .method_not_allowed_fallback(unknown_route)
        .layer(DefaultBodyLimit::max(MOST_REQUEST_BYTES))
        .with_state(shared)
}

fn endpoint(method: MethodFilter, route: Route) -> MethodRouter<Arc<Shared>> {
    on(method, move |State(shared): State<Arc<Shared>>, path: RawPathParams, request: Request| async move {
        let path = path.iter().map(|(_, value)| value.to_owned()).collect();
        let response = shared.closed.run_until_cancelled(admit(&shared, route, path, request)).await;
        let date = shared.lock().now().strftime("%a, %d %b %Y %H:%M:%S GMT").to_string();
        ([(header::DATE, date)], response.unwrap_or_else(|| StatusCode::SERVICE_UNAVAILABLE.into_response()))
    })
}

async fn unknown_route(State(shared): State<Arc<Shared>>, method: Method, request: Request) -> Refusal {
    // Only the start of the path, since the rest may hold a token.
    let start: Vec<_> = request.uri().path().split('/').take(4).collect();
    if start.get(1) == Some(&"api") {
        shared.lock().fault(FaultKind::Invalid, format!("no such route: {method} {}", start.join("/")));
    }
    Refusal::new(StatusCode::NOT_FOUND, 0, "404: Not Found")
}

async fn admit(shared: &Shared, route: Route, path: Vec<String>, request: Request) -> Response {
    if !is_authorised(shared, route, &request) {
        return Refusal::new(StatusCode::UNAUTHORIZED, 0, "401: Unauthorized").into_response();
    }
    if !names_its_library(&request) {
        let refusal =
            Refusal::new(StatusCode::FORBIDDEN, 40333, "the User-Agent is not `DiscordBot (URL, VERSION)`");
        return refuse(&mut shared.lock(), route, refusal.blame(FaultKind::Invalid));
    }
    let call = match read_call(path, request).await {
        Ok(call) => call,
        Err(refusal) => return refuse(&mut shared.lock(), route, refusal),
    };
    // A channel's webhook has the same address as a follow-up, with its own id for the application's.
    let route =
        if route == Route::FollowUp && call.id(0) != wire::APPLICATION { Route::WebhookPost } else { route };
    let trouble = trouble_for(&mut shared.lock(), route, &call);
    match trouble {
        Some(Trouble::RateLimit(wait)) => return rate_limited(wait),
        Some(Trouble::Ban(wait)) => {
            let wait = [(header::RETRY_AFTER, wait.as_secs_f64().ceil().to_string())];
            return (StatusCode::TOO_MANY_REQUESTS, wait, PAGE).into_response();
        }
        Some(Trouble::Page(status)) => return (status_of(status), PAGE).into_response(),
        Some(Trouble::Error(status, code)) => {
            return Refusal::new(status_of(status), code, "Failed").into_response();
        }
        Some(Trouble::FailBefore) => return StatusCode::BAD_GATEWAY.into_response(),
        Some(Trouble::HangBefore) => return pending().await,
        Some(Trouble::Slow(delay)) => tokio::time::sleep(delay).await,
        Some(Trouble::FailAfter | Trouble::HangAfter) | None => {}
    }
    let response = handle(&mut shared.lock(), route, call);
    shared.changed.notify_waiters();
    match trouble {
        Some(Trouble::FailAfter) => StatusCode::BAD_GATEWAY.into_response(),
        Some(Trouble::HangAfter) => pending().await,
        _ => response,
    }
}

fn status_of(number: u16) -> StatusCode {
    StatusCode::from_u16(number).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}

fn names_its_library(request: &Request) -> bool {
    let agent = request.headers().get(header::USER_AGENT).and_then(|agent| agent.to_str().ok());
    let named =
        agent.and_then(|agent| agent.strip_prefix("DiscordBot (")?.split_once(')')?.0.split_once(", "));
    named.is_some_and(|(url, version)| url.starts_with("https://") && !version.is_empty())
}

fn is_authorised(shared: &Shared, route: Route, request: &Request) -> bool {
    // These carry their own secret in the path, or tell nothing.
    let open = [
        Route::Gateway,
        Route::Callback,
        Route::EditOriginal,
        Route::FollowUp,
        Route::Attachment,
        Route::ModifyWebhook,
        Route::DeleteWebhook,
        Route::WebhookEdit,
        Route::WebhookDelete,
    ];
    let given = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    open.contains(&route) || given.and_then(|value| value.strip_prefix("Bot ")) == Some(&shared.lock().token)
}

fn trouble_for(world: &mut World, route: Route, call: &Call) -> Option<Trouble> {
    let trouble = world.troubles.next(route);
    if trouble.is_some() && route == Route::Callback {
        world.excuse_repeats(call.id(0));
    }
    let banned_for =
        world.troubles.banned_until.and_then(|until| until.checked_duration_since(Instant::now()));
    if let Some(early) = banned_for.filter(|_| route != Route::Callback) {
        world.fault(FaultKind::RetriedEarly, format!("{route:?} came {early:?} before a ban was over"));
        return Some(Trouble::Ban(early));
    }
    if let Some(Trouble::Ban(wait)) = trouble {
        world.troubles.banned_until = Some(Instant::now() + wait);
    }
    // The body is part of the key, so that another message already on its way is not taken for a retry.
    let key = || format!("{route:?} {:?} {}", call.path, call.json);
    if !world.troubles.embargoes.is_empty()
        && let Some(until) = world.troubles.embargoes.remove(&key())
        && let Some(early) = until.checked_duration_since(Instant::now())
    {
        world.fault(FaultKind::RetriedEarly, format!("{route:?} was repeated {early:?} too soon"));
        world.troubles.embargoes.insert(key(), until);
        return Some(Trouble::RateLimit(early));
    }
    if let Some(Trouble::RateLimit(wait)) = trouble {
        world.troubles.embargoes.insert(key(), Instant::now() + wait);
    }
    trouble
}

fn rate_limited(wait: Duration) -> Response {
    let seconds = wait.as_secs_f64();
    let headers = [("retry-after", seconds.ceil().to_string()), ("x-ratelimit-scope", "user".to_owned())];
    let body = json!({"message": "You are being rate limited.", "retry_after": seconds, "global": false});
    (StatusCode::TOO_MANY_REQUESTS, headers, Json(body)).into_response()
}

fn handle(world: &mut World, route: Route, call: Call) -> Response {
    let served = match route {
        Route::Gateway => Ok(Some(json!({"url": gateway::url(world)}))),
        Route::GatewayBot => Ok(Some(json!({
            "url": gateway::url(world), "shards": world.gateway.recommended_shards.max(1),
            "session_start_limit": {
                "total": DAILY_SESSIONS, "reset_after": 86_400_000, "max_concurrency": 1,
                "remaining": DAILY_SESSIONS.saturating_sub(world.troubles.sessions_spent),
            },
        }))),
        Route::Application => {
            let mut application = wire::application();
            world.troubles.application.iter().for_each(|(field, value)| application[field] = value.clone());
            Ok(Some(application))
        }
        Route::Member => Ok(Some(json!({"user": wire::bot(), "roles": []}))),
        Route::Channel => channels::describe(world, &call),
        Route::Server => match world.servers.get(&call.id(0)) {
            Some((name, Presence::Joined)) => {
                let (mut guild, permissions) = (wire::guild(call.id(0), name), world.bot_permissions());
                guild["roles"] = json!([{"id": guild["id"], "permissions": permissions.to_string()}]);
                Ok(Some(guild))
            }
            Some((_, Presence::Outage)) => return StatusCode::SERVICE_UNAVAILABLE.into_response(),
            _ => Err(Refusal::unknown(10004, "Guild")),
        },
        Route::Commands => registry::register(world, call),
        Route::ReadCommands => call.check_application().map(|()| Some(json!(world.registered))),
        Route::Callback => replies::callback(world, call),
        Route::EditOriginal => replies::edit_original(world, call),
        Route::FollowUp => replies::follow_up(world, call),
        Route::CreateMessage => channels::create_message(world, call),
        Route::EditMessage => channels::edit_message(world, call),
        Route::DeleteMessage => channels::delete_message(world, &call),
        Route::OpenDm => channels::open_dm(world, &call),
        Route::ListWebhooks => webhooks::list(world, &call),
        Route::CreateWebhook => webhooks::create(world, &call),
        Route::ModifyWebhook => webhooks::modify(world, &call),
        Route::WebhookPost => webhooks::execute(world, call),
        Route::WebhookEdit => webhooks::edit(world, call),
        Route::WebhookDelete => webhooks::delete_post(world, &call),
        Route::DeleteWebhook => webhooks::delete(world, &call),
        Route::Attachment => match world.downloads.get(&call.id(0)) {
            Some(bytes) if call.path[1] == world.download_key => return bytes.to_vec().into_response(),
            _ => Err(Refusal::unknown(0, "Attachment")),
        },
    };
    match served {
        Ok(Some(body)) => Json(body).into_response(),
        Ok(None) => StatusCode::NO_CONTENT.into_response(),
        Err(refusal) => refuse(world, route, refusal),
    }
}

fn refuse(world: &mut World, route: Route, refusal: Refusal) -> Response {
    if let Some(kind) = refusal.fault {
        world.fault(kind, format!("{route:?}: {}", refusal.message));
    }
    refusal.into_response()
}
