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

/// `C:\x`, `/mnt/c/x` and `/cygdrive/c/x` all become `/c/x`, and `\\server\share` becomes `/unc/server/share`.
pub fn from_windows(path: &str) -> String {
    let path = path.replace('\\', "/");
    let path = match path.strip_prefix("//?/").or(path.strip_prefix("//./")) {
        Some(rest) if rest.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("unc/")) => {
            &format!("/{}", &rest[3..])
        }
        Some(rest) => rest,
        None => &path,
    };
    match path.as_bytes() {
        [drive, b':', ..] if drive.is_ascii_alphabetic() => {
            format!("/{}/{}", drive.to_ascii_lowercase() as char, path[2..].trim_start_matches('/'))
        }
        [b'/', b'/', first, rest @ ..] if *first != b'/' && rest.contains(&b'/') => format!("/unc{}", &path[1..]),
        _ => {
            let mounted = ["/mnt", "/cygdrive"].iter().find_map(|mount| path.strip_prefix(mount));
            mounted.filter(|rest| matches!(rest.as_bytes(), [b'/', _] | [b'/', _, b'/', ..])).unwrap_or(path).into()
        }
    }
}

/// As `join`, on Windows: `\x` lies on the folder's drive or share, and `C:x` in the folder if that is on `C:`.
pub fn join_windows(folder: &str, word: &str) -> String {
    let (path, here) = (from_windows(word), volume(folder).unwrap_or_default());
    match volume(&path) {
        Some(drive)
            if drive.eq_ignore_ascii_case(here)
                && word.get(1..2) == Some(":")
                && !word[2..].starts_with(['/', '\\']) =>
        {
            join(folder, path[drive.len()..].trim_start_matches('/'))
        }
        None if path.starts_with('/') && below("/dev", &path).is_none() => format!("{here}{path}"),
        _ => join(folder, &path),
    }
}

/// The `/c` or `/unc/server/share` that a path starts with.
fn volume(path: &str) -> Option<&str> {
    let depth = match path.as_bytes() {
        [b'/', _] | [b'/', _, b'/', ..] if path.as_bytes()[1].is_ascii_alphabetic() => 1,
        _ => below("/unc", path).map(|_| 3)?,
    };
    Some(path.match_indices('/').nth(depth).map_or(path, |(end, _)| &path[..end]))
}
