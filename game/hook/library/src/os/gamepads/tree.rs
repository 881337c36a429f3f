//! A folder that stands for `/dev/input` and its part of sysfs. Its files are real, so listing and
//! watching them needs no pretence. A device's file is empty, and only its identity matters.

use super::list;
use super::node::Node;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

/// The folders that it stands for.
pub const FOLDERS: [&str; 4] =
    ["/proc/bus/input", "/dev/input", "/sys/class/input", "/sys/devices/virtual/input"];

/// A file's device and inode.
pub type Identity = (u64, u64);

pub struct Tree {
    pub root: PathBuf,
    /// The devices that are there, with their files.
    pub nodes: Vec<(Node, Option<Identity>)>,
}

pub fn identity(file: &File) -> io::Result<Identity> {
    file.metadata().map(|file| (file.dev(), file.ino()))
}

impl Tree {
    pub fn new(root: &Path) -> io::Result<Self> {
        // A process that has started itself again finds its old one.
        fs::remove_dir_all(root).ok();
        fs::create_dir_all(root)?;
        let tree = Self { root: root.canonicalize()?, nodes: Vec::new() };
        for folder in FOLDERS.into_iter().chain(["/dev/input/by-id"]) {
            fs::create_dir_all(tree.path(folder))?;
        }
        tree.write_list()?;
        Ok(tree)
    }

    /// It stays the same file, for a game that has it open.
    fn write_list(&self) -> io::Result<()> {
        fs::write(self.path(list::PATH), list::text(self.nodes.iter().map(|known| known.0)))
    }

    pub fn is_list(&self, file: Identity) -> bool {
        self.path(list::PATH).metadata().is_ok_and(|list| (list.dev(), list.ino()) == file)
    }

    fn path(&self, shown: &str) -> PathBuf {
        self.root.join(shown.trim_start_matches('/'))
    }

    fn folder(&self, node: Node) -> PathBuf {
        self.path(&format!("/sys{}", node.folder()))
    }

    fn class_link(&self, node: Node) -> PathBuf {
        self.path("/sys/class/input").join(node.name())
    }

    /// The file comes last, since a game that watches for it goes to work at once.
    pub fn add(&mut self, node: Node) -> io::Result<()> {
        let folder = self.folder(node);
        let properties = node.properties().into_iter().map(|(key, it)| format!("{key}={it}"));
        let uevent = ("uevent", properties.collect::<Vec<_>>().join("\n"));
        for (name, value) in node.attributes().into_iter().chain([uevent]) {
            let path = folder.join(name);
            path.parent().map(fs::create_dir_all).transpose()?;
            fs::write(path, value + "\n")?;
        }
        symlink(format!("../..{}", node.folder()), self.class_link(node))?;
        let mut file = None;
        if let Some((name, link)) = node.file().zip(node.link()) {
            symlink("..", folder.join("device"))?;
            symlink(format!("../{}", node.name()), self.path(&link))?;
            file = Some(identity(&File::create(self.path(&name))?)?);
        }
        self.nodes.push((node, file));
        self.write_list()
    }

    /// Does as udev, for which some games wait before they open a new file.
    pub fn permit(&self, node: Node) -> io::Result<()> {
        let permit =
            |name: String| fs::set_permissions(self.path(&name), Permissions::from_mode(0o660));
        node.file().map_or(Ok(()), permit)
    }

    pub fn remove(&mut self, node: Node) -> io::Result<()> {
        self.nodes.retain(|known| known.0 != node);
        self.write_list()?;
        fs::remove_dir_all(self.folder(node))?;
        fs::remove_file(self.class_link(node))?;
        node.link()
            .into_iter()
            .chain(node.file())
            .try_for_each(|it| fs::remove_file(self.path(&it)))
    }

    pub fn node_of(&self, file: Identity) -> Option<Node> {
        self.nodes.iter().find(|known| known.1 == Some(file)).map(|known| known.0)
    }
}
