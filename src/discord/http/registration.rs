//! Keeping Discord's copy of the commands the same as ours.

use std::time::{Duration, Instant};

use reqwest::Method;
use serde_json::{Value, json};

use super::client::{Call, Http, SendError};
use super::retry::back_off;

/// What Discord adds to a command, or works out from its other fields.
const DISCORDS_OWN: [&str; 7] = [
    "id",
    "application_id",
    "version",
    "default_permission",
    "dm_permission",
    "name_localized",
    "description_localized",
];
const SLASH_COMMAND: u8 = 1;

/// Tries until Discord has the commands, or refuses them for good.
pub async fn register(http: &Http, application: i64, tree: Value) -> Result<(), SendError> {
    let (path, began) = (format!("/applications/{application}/commands"), Instant::now());
    loop {
        let Err(error) = bring_up_to_date(http, &path, &tree).await else { return Ok(()) };
        let Some(wait) = back_off(&error, began.elapsed().as_secs() as i64) else { return Err(error) };
        tracing::warn!("cannot register the commands yet, and will try again in {wait} s: {error}");
        tokio::time::sleep(Duration::from_secs(wait.unsigned_abs())).await;
    }
}

async fn bring_up_to_date(http: &Http, path: &str, tree: &Value) -> Result<(), SendError> {
    let known = match http.call(&Call::new(Method::GET, path, None)).await {
        // A proxy may not pass on this route.
        Err(SendError::Refused { .. }) => Value::Null,
        known => known?,
    };
    if comparable(&known) != comparable(tree) {
        http.call(&Call::new(Method::PUT, path, tree.clone())).await?;
        tracing::info!("registered the commands");
    }
    Ok(())
}

fn comparable(tree: &Value) -> Vec<Value> {
    let typed = |mut command: Value| {
        command.as_object_mut()?.entry("type").or_insert(json!(SLASH_COMMAND));
        normalised(&command)
    };
    let mut commands: Vec<_> = tree.as_array().into_iter().flatten().cloned().filter_map(typed).collect();
    commands.sort_by_key(|command| command["name"].to_string());
    commands
}

/// A definition without the differences that Discord makes in storing it: it drops blanks, and `1.0` is `1`.
fn normalised(value: &Value) -> Option<Value> {
    match value {
        Value::Null | Value::Bool(false) => None,
        // The widest bounds lose their last digit as they are parsed.
        Value::Number(number) => Some(json!(format!("{:.13e}", number.as_f64()?))),
        Value::Array(items) => (!items.is_empty()).then(|| items.iter().filter_map(normalised).collect()),
        Value::Object(fields) => {
            let own = fields.iter().filter(|(key, _)| !DISCORDS_OWN.contains(&key.as_str()));
            let kept: serde_json::Map<_, _> =
                own.filter_map(|(key, field)| Some((key.clone(), normalised(field)?))).collect();
            (!kept.is_empty()).then_some(kept.into())
        }
        other => Some(other.clone()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_tree_differs_from_ours_only_when_its_meaning_does() {
        let ours = json!([
            {"name": "roll", "name_localizations": {}, "options": [
                {"type": 4, "name": "times", "required": false, "choices": [], "min_value": 1.0, "max_value": null},
            ]},
            {"name": "help", "options": [], "nsfw": false},
        ]);
        let stored = |option: Value| {
            comparable(&json!([
                {"id": "2", "type": 1, "version": "7", "dm_permission": true, "name": "help"},
                {"id": "1", "type": 1, "default_member_permissions": null, "name": "roll", "options": [option]},
            ]))
        };
        assert_eq!(stored(json!({"name": "times", "type": 4, "min_value": 1})), comparable(&ours));
        for changed in [
            json!({"name": "times", "type": 4, "min_value": 0}),
            json!({"name": "times", "type": 4}),
            json!({"name": "times", "type": 4, "min_value": 1, "required": true}),
        ] {
            assert_ne!(stored(changed), comparable(&ours));
        }
    }
}
