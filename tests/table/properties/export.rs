//! A campaign as `/campaign export` gives it, which is how the properties see its state.

use hireling::testing::local::File;
use serde_json::Value;

#[derive(Clone)]
pub struct Export {
    pub file: File,
    /// Everything but the log.
    pub state: Value,
    pub log: Vec<Value>,
}

impl Export {
    pub fn read(file: &File) -> Self {
        let mut state: Value = serde_json::from_slice(&file.bytes).unwrap();
        let log = serde_json::from_value(state["log"].take()).unwrap();
        Self { file: file.clone(), state, log }
    }

    pub fn creatures(&self) -> &[Value] {
        self.state["characters"].as_array().unwrap()
    }

    /// The state, with nulls for the values of these keys at any depth.
    pub fn state_without(&self, keys: &[&str]) -> Value {
        let mut state = self.state.clone();
        blank(&mut state, keys);
        state
    }
}

fn blank(value: &mut Value, keys: &[&str]) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| blank(item, keys)),
        Value::Object(fields) => {
            for (key, field) in fields {
                if keys.contains(&key.as_str()) { *field = Value::Null } else { blank(field, keys) }
            }
        }
        _ => {}
    }
}

/// The first place at which two values differ.
pub fn difference(a: &Value, b: &Value) -> Option<String> {
    if a == b {
        return None;
    }
    let within = match (a, b) {
        (Value::Object(a), Value::Object(b)) => {
            a.iter().find_map(|(key, a)| Some(format!(".{key}{}", difference(a, b.get(key)?)?)))
        }
        (Value::Array(a), Value::Array(b)) => {
            a.iter().zip(b).enumerate().find_map(|(at, (a, b))| Some(format!("[{at}]{}", difference(a, b)?)))
        }
        _ => None,
    };
    within.or_else(|| Some(format!(": {a} against {b}")))
}
