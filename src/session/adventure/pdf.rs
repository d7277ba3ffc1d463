//! Reads a PDF in a second copy of this program, which can be stopped, and can die without harm.

use std::io::Read;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::AsyncWriteExt;

use crate::reading::adventure::pdf::{self, BadPdf};
use crate::refusal::Refusal;
use crate::session::reply::Failure;

/// The hidden subcommand that runs [`serve`].
pub const COMMAND: &str = "pdf-text";
const PATIENCE: Duration = Duration::from_secs(60);

pub async fn text(bytes: Vec<u8>) -> Result<String, Failure> {
    let fault = |error: std::io::Error| Failure::Fault(format!("the PDF reader could not be run: {error}"));
    let mut command = tokio::process::Command::new(std::env::current_exe().map_err(fault)?);
    command.arg(COMMAND).env_clear().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.kill_on_drop(true).spawn().map_err(fault)?;
    let read = async {
        child.stdin.take()?.write_all(&bytes).await.ok()?;
        let output = child.wait_with_output().await.ok()?;
        // The library may print lines of its own.
        serde_json::from_str(String::from_utf8_lossy(&output.stdout).lines().next_back()?).ok()
    };
    let answer: Option<Result<String, BadPdf>> = tokio::time::timeout(PATIENCE, read).await.ok().flatten();
    Ok(answer.unwrap_or(Err(BadPdf::Unreadable)).map_err(Refusal::from)?)
}

/// Takes a PDF on standard input, and answers with a line of JSON.
pub fn serve() -> std::io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, Rlimit, setrlimit};
        for (resource, most) in
            [(Resource::Data, 512 << 20), (Resource::Cpu, PATIENCE.as_secs()), (Resource::Core, 0)]
        {
            // It fails only where the host has set a lower one.
            let _ = setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) });
        }
    }
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    println!("\n{}", serde_json::json!(pdf::text(&bytes)));
    Ok(())
}
