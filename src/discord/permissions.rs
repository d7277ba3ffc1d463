//! The permissions that the bot needs, and those that it has in a channel.

use serde_json::Value;
use serenity::all::Permissions;

/// Each by its name in Discord's settings, and with what fails without it.
pub const NEEDED: [(Permissions, &str, &str); 5] = [
    (Permissions::VIEW_CHANNEL, "View Channel", "it cannot post here"),
    (Permissions::SEND_MESSAGES, "Send Messages", "trackers and reminders cannot be posted"),
    (Permissions::SEND_MESSAGES_IN_THREADS, "Send Messages in Threads", "it cannot post in a thread"),
    (Permissions::ATTACH_FILES, "Attach Files", "charts cannot be posted"),
    (Permissions::MANAGE_WEBHOOKS, "Manage Webhooks", "posts come under the bot's own name and face"),
];

pub fn all_needed() -> Permissions {
    NEEDED.iter().map(|(permission, ..)| *permission).collect()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// One field of each entry, joined. Discord promises no width for them, and all that matter are in the low bits.
fn union<'a>(entries: impl Iterator<Item = &'a Value>, field: &str) -> Permissions {
    let bits = entries.filter_map(|entry| entry[field].as_str()?.parse::<u128>().ok());
    bits.map(|bits| Permissions::from_bits_truncate(bits as u64)).collect()
}

/// A member's roles, and then the channel's overwrites for everyone, for those roles and for the member.
pub fn in_channel(server: &Value, member: &Value, channel: &Value) -> Permissions {
    let is_everyone = |id: &Value| *id == server["id"];
    let is_their_role = |id: &Value| items(&member["roles"]).any(|role| role == id);
    let roles = items(&server["roles"]).filter(|role| is_everyone(&role["id"]) || is_their_role(&role["id"]));
    let of_roles = union(roles, "permissions");
    if of_roles.administrator() {
        return Permissions::all();
    }
    let layers: [&dyn Fn(&Value) -> bool; 3] =
        [&is_everyone, &is_their_role, &|id| *id == member["user"]["id"]];
    layers.into_iter().fold(of_roles, |held, applies| {
        let overwrites = || items(&channel["permission_overwrites"]).filter(|it| applies(&it["id"]));
        (held - union(overwrites(), "deny")) | union(overwrites(), "allow")
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn later_overwrites_win_and_an_administrator_has_everything() {
        let (view, send) = (Permissions::VIEW_CHANNEL, Permissions::SEND_MESSAGES);
        let role = |id, has: Permissions| json!({"id": id, "permissions": has.bits().to_string()});
        let roles = [role("1", view), role("2", send), role("3", Permissions::ADMINISTRATOR)];
        let server = json!({"id": "1", "roles": roles});
        let sending = |id, field: &str| json!({"id": id, field: send.bits().to_string()});
        for (roles, overwrites, expected) in [
            (vec![], vec![sending("2", "allow")], view),
            (vec!["2"], vec![], view | send),
            (vec!["2"], vec![sending("1", "deny")], view),
            (vec!["2"], vec![sending("2", "allow"), sending("1", "deny")], view | send),
            (vec!["2"], vec![sending("9", "deny"), sending("2", "allow")], view),
            (vec!["3"], vec![sending("9", "deny")], Permissions::all()),
        ] {
            let member = json!({"user": {"id": "9"}, "roles": roles});
            assert_eq!(in_channel(&server, &member, &json!({"permission_overwrites": overwrites})), expected);
        }
    }
}
