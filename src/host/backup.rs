//! `hireling backup`.

use std::path::PathBuf;

use indicatif::ProgressBar;

use super::Finished;
use super::config::Config;
use crate::store::{self, CopyError, Folder};

/// One bad file does not stop the others, but the exit status says so.
pub async fn backup(config: Config, to: PathBuf) -> Finished {
    let (from, to) = (Folder(config.data_dir), Folder(to));
    let guilds = from
        .guilds()
        .map_err(|cause| format!("Cannot read {}: {cause}. Check HIRELING_DATA_DIR.", from.0.display()))?;
    store::create_private(&to.0).map_err(|cause| format!("Cannot make {}: {cause}.", to.0.display()))?;
    // Overwriting would spoil an older backup, or a live folder, one file at a time.
    if !to.guilds()?.is_empty() {
        return Err(format!("{} already holds databases. Give a new or empty folder.", to.0.display()).into());
    }
    let (progress, mut failed) = (ProgressBar::new(guilds.len() as u64), 0);
    for guild in &guilds {
        let (source, outcome) = (from.database(*guild), store::copy(&from, &to, *guild).await);
        if let Err(error) = outcome {
            let (source, to) = (source.display(), to.0.display());
            let problem = match error {
                CopyError::Source(error) => {
                    format!("{source} was not copied, as {error}. To fix it, {}.", error.remedy())
                }
                CopyError::PartlyDamaged(error) => {
                    format!("{source} was copied, but {error}. Keep an older backup.")
                }
                CopyError::Destination(cause) => format!(
                    "Cannot write to {to}: {cause}. Check its free space and permissions. The copy of server {guild} is missing."
                ),
            };
            progress.suspend(|| eprintln!("{problem}"));
            failed += 1;
        }
        progress.inc(1);
    }
    progress.finish_and_clear();
    let summary =
        format!("Copied {} of {} databases to {}.", guilds.len() - failed, guilds.len(), to.0.display());
    if failed > 0 {
        return Err(summary.into());
    }
    println!("{summary}");
    Ok(())
}
