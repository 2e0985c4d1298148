//! The files behind `use "…"`.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use indexmap::IndexMap;

use super::files;
use crate::session::Files;
use crate::source::Source;

/// Every file asked for so far, found or not. Each keeps the name that it first had, since a session
/// knows a cycle by its names.
#[derive(Clone, Default)]
pub struct UsedFiles(Rc<RefCell<IndexMap<PathBuf, PathBuf>>>);

impl UsedFiles {
    /// Notes the file, and gives the name that it goes by.
    pub fn name(&self, path: &Path) -> String {
        let identity = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        self.0.borrow_mut().entry(identity).or_insert_with(|| path.to_owned()).to_string_lossy().into_owned()
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.0.borrow().values().cloned().collect()
    }
}

impl Files for UsedFiles {
    fn read(&self, path: &str, from: &str) -> Result<Source, String> {
        let user = self.0.borrow().values().find(|known| known.to_string_lossy() == from).cloned();
        let path = match user.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).join(path) {
            // Here it is a file's name, not standard input.
            path if path == Path::new("-") => Path::new(".").join(path),
            path => path,
        };
        let name = self.name(&path);
        Ok(Source::new(&name, &files::read(&path)?.text))
    }
}
