//! Where a project is hosted: a Git repository, and maybe a folder in it.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repository {
    /// An `https://` URL without a trailing slash.
    pub url: String,
    /// The path of the project's folder, unless that is the top.
    pub directory: Option<String>,
}

impl Repository {
    /// Reads an address for `git clone`, with or without its scheme, or the URL of a folder's page.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().split(['?', '#']).next()?;
        let (host, path) = match text.trim_start_matches("git+").split_once("://") {
            Some(("https" | "http", rest)) => rest.split_once('/').unwrap_or((rest, "")),
            // The port is SSH's, and says nothing of the web address.
            Some(("ssh" | "git", rest)) => {
                let (host, path) = rest.split_once('/')?;
                (host.split(':').next()?, path)
            }
            Some(_) => return None,
            None => text.split_once([':', '/']).unwrap_or((text, "")),
        };
        let host = match host.rsplit('@').next()? {
            "www.github.com" => "github.com",
            host => host,
        };
        let parts: Vec<_> = path.split('/').filter(|part| !part.is_empty() && *part != "-").collect();
        // A folder's page is `OWNER/NAME/tree/BRANCH/FOLDER`. Only on GitHub is a repository's path known to have two parts.
        let page = (2..parts.len().saturating_sub(1)).find(|&at| parts[at] == "tree");
        let (repository, folder) = match page {
            Some(at) if at == 2 || host != "github.com" => (&parts[..at], &parts[at + 2..]),
            _ if host == "github.com" => parts.split_at(parts.len().min(2)),
            _ => (&parts[..], &[][..]),
        };
        let location = [&[host][..], repository].concat().join("/");
        let location = location.trim_end_matches(".git");
        let directory = Some(folder.join("/")).filter(|path| !path.is_empty());
        (is_module_path(location) && directory.as_deref().is_none_or(is_directory))
            .then(|| Self { url: format!("https://{location}"), directory })
    }

    /// `url` as Git takes it: for the page of a branch, that of its repository.
    pub fn clone_url(url: &str) -> String {
        let of_page = Self::parse(url).filter(|_| url.starts_with("https://") && url.contains("/tree/"));
        of_page.map_or_else(|| url.to_owned(), |repository| repository.url)
    }

    /// The host, the repository's path and the folder, as a Go module's path starts.
    pub fn go_path(&self) -> String {
        let location = self.url.trim_start_matches("https://");
        self.directory.as_ref().map_or_else(|| location.to_owned(), |directory| format!("{location}/{directory}"))
    }

    /// Where Pulumi finds what the release workflow uploads.
    pub fn download_url(&self) -> Option<String> {
        let path = self.url.strip_prefix("https://github.com/")?;
        Some(match &self.directory {
            None => format!("github://api.github.com/{path}"),
            // `github://` asks only for tags of the form `vX.Y.Z`.
            Some(directory) => format!("{}/releases/download/{directory}/v${{VERSION}}", self.url),
        })
    }
}

/// Whether a folder's path can be a part of a Go module's path and of a Git tag.
pub fn is_directory(path: &str) -> bool {
    path.split('/')
        .all(|part| is_element(part) && !part.contains('~') && !part.contains("..") && !part.ends_with(".lock"))
}

pub fn is_module_path(path: &str) -> bool {
    path.split('/').all(is_element) && path.split('/').next().is_some_and(|host| host.contains('.'))
}

fn is_element(element: &str) -> bool {
    !element.is_empty()
        && !element.starts_with(['.', '-'])
        && !element.ends_with('.')
        && element.chars().all(|c| c.is_ascii_alphanumeric() || "-._~".contains(c))
}
