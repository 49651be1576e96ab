//! Absolute paths with forward slashes, as text.

pub fn join(folder: &str, path: &str) -> String {
    if path.starts_with('/') { path.into() } else { format!("{}/{path}", folder.trim_end_matches('/')) }
}

pub fn name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

pub fn parent(path: &str) -> &str {
    match path.trim_end_matches('/').rfind('/') {
        Some(0) => "/",
        Some(end) => &path[..end],
        None if path.starts_with('/') => "/",
        None => ".",
    }
}

/// The path itself, and then each folder above it.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!matches!(*path, "/" | ".")).then(|| parent(path)))
}

/// What follows `folder` in `path`: empty for the folder itself, `None` for a path outside it.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// Takes out `.` and `..` without a look at the disk, as `cd` and Pi's file tools do.
pub fn tidy(path: &str) -> String {
    let mut names = Vec::new();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." => _ = names.pop(),
            _ => names.push(name),
        }
    }
    format!("/{}", names.join("/"))
}

/// `C:\x`, `/mnt/c/x` and `/cygdrive/c/x` all become `/c/x`.
pub fn from_windows(path: &str) -> String {
    let path = path.replace('\\', "/");
    let path = path.strip_prefix("//?/").unwrap_or(&path);
    match path.as_bytes() {
        [drive, b':', ..] if drive.is_ascii_alphabetic() => {
            format!("/{}/{}", drive.to_ascii_lowercase() as char, path[2..].trim_start_matches('/'))
        }
        _ => {
            let mounted = ["/mnt", "/cygdrive"].iter().find_map(|mount| path.strip_prefix(mount));
            mounted.filter(|rest| matches!(rest.as_bytes(), [b'/', _] | [b'/', _, b'/', ..])).unwrap_or(path).into()
        }
    }
}
