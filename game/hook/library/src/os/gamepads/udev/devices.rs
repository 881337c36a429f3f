//! libudev's devices. A handle holds all that there is to know of one, so none is ever freed.

use super::{Handle, lasting, libudev, lists, string};
use crate::os::gamepads::node::Node;
use crate::os::gamepads::nodes;
use crate::os::{Opaque, Text, fail, has_private_devices};
use retake_hook_core::Lock;
use std::ffi::{c_char, c_int};

/// What udev has marked every pad with.
pub const TAGS: [&str; 2] = ["seat", "uaccess"];

/// The context that the game last gave. libudev keeps nothing in one.
static CONTEXT: Lock<Opaque> = Lock::new(Opaque::NULL);

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    /// It was not a monitor that gave the device.
    None,
    Add,
    Remove,
}

#[derive(Clone, Copy)]
pub struct Device {
    pub node: Node,
    pub action: Action,
}

impl Device {
    pub fn handle(self) -> Handle {
        let Node { pad, kind } = self.node;
        Handle::of(usize::from(pad) << 4 | (kind as usize) << 2 | self.action as usize)
    }

    fn of(handle: Handle) -> Option<Self> {
        let number = handle.number()?;
        let node = *Node::all_of((number >> 4) as u8).get(number >> 2 & 3)?;
        Some(Self { node, action: *[Action::None, Action::Add, Action::Remove].get(number & 3)? })
    }

    fn action(self) -> Option<String> {
        [None, Some("add"), Some("remove")][self.action as usize].map(String::from)
    }

    fn properties(self) -> Vec<(&'static str, String)> {
        self.node.properties().into_iter().chain(self.action().map(|it| ("ACTION", it))).collect()
    }
}

pub fn syspath(node: Node) -> String {
    format!("/sys{}", node.folder())
}

/// Notes a context, and says whether what is made from it is to be ours.
pub fn is_ours(context: Opaque) -> bool {
    let is_ours = has_private_devices();
    if is_ours {
        *CONTEXT.lock() = context;
    }
    is_ours
}

pub fn plain(node: Node) -> Handle {
    Device { node, action: Action::None }.handle()
}

pub fn node_of(handle: Handle) -> Option<Node> {
    Device::of(handle).map(|device| device.node)
}

pub fn has_path(node: Node, path: &str) -> bool {
    path == syspath(node) || path.strip_prefix("/sys/class/input/") == Some(&node.name())
}

fn find(context: Opaque, test: impl Fn(Node) -> bool) -> Option<Handle> {
    is_ours(context).then(|| {
        nodes().into_iter().find(|&node| test(node)).map(plain).unwrap_or_else(|| {
            fail(libc::ENODEV);
            Handle::default()
        })
    })
}

fn text(handle: Handle, ask: impl FnOnce(Device) -> Option<String>) -> Option<Text<'static>> {
    Some(ask(Device::of(handle)?).map(|it| lasting(&it).into()).unwrap_or_default())
}

fn value_of(name: &str, pairs: Vec<(&str, String)>) -> Option<String> {
    pairs.into_iter().find(|pair| pair.0 == name).map(|pair| pair.1)
}

fn attribute(node: Node, name: &str) -> Option<String> {
    match name.strip_prefix("device/") {
        Some(name) => attribute(node.parent()?, name),
        None => value_of(name, node.attributes()),
    }
}

fn names(handle: Handle, list: impl FnOnce(Node) -> Vec<String>) -> Option<Handle> {
    Some(lists::of(list(node_of(handle)?).into_iter().map(|name| (name, None))))
}

stand_ins! {
    #[unsafe(no_mangle)] real = libudev;

    fn udev_device_new_from_syspath(context: Opaque, path: Text) -> Handle {
        find(context, |node| has_path(node, &string(path))).unwrap_or_else(real)
    }

    fn udev_device_new_from_devnum(context: Opaque, kind: c_char, number: libc::dev_t) -> Handle {
        find(context, |node| kind as u8 == b'c' && node.number() == Some(number)).unwrap_or_else(real)
    }

    fn udev_device_new_from_subsystem_sysname(context: Opaque, subsystem: Text, name: Text) -> Handle {
        let is_it = |node: Node| subsystem.bytes() == b"input" && node.name() == string(name);
        find(context, is_it).unwrap_or_else(real)
    }

    fn udev_device_new_from_device_id(context: Opaque, id: Text) -> Handle {
        let id = string(id);
        let is_it = |node| id.strip_prefix('c').is_some_and(|it| attribute(node, "dev") == Some(it.into()));
        find(context, is_it).unwrap_or_else(real)
    }

    fn udev_device_ref(device: Handle) -> Handle {
        device.number().map_or_else(real, |_| device)
    }

    fn udev_device_unref(device: Handle) -> Handle {
        device.number().map_or_else(real, |_| Handle::default())
    }

    fn udev_device_get_udev | udev_enumerate_get_udev | udev_monitor_get_udev(of: Handle) -> Opaque {
        of.number().map_or_else(real, |_| *CONTEXT.lock())
    }

    fn udev_device_get_parent(device: Handle) -> Handle {
        node_of(device).map_or_else(real, |node| node.parent().map(plain).unwrap_or_default())
    }

    fn udev_device_get_parent_with_subsystem_devtype(device: Handle, subsystem: Text, kind: Text) -> Handle {
        let is_input = subsystem.bytes() == b"input" && kind.get().is_none();
        let parent = |node: Node| node.parent().filter(|_| is_input).map(plain).unwrap_or_default();
        node_of(device).map_or_else(real, parent)
    }

    fn udev_device_get_devpath(device: Handle) -> Text<'static> {
        text(device, |it| Some(it.node.folder())).unwrap_or_else(real)
    }

    fn udev_device_get_syspath(device: Handle) -> Text<'static> {
        text(device, |it| Some(syspath(it.node))).unwrap_or_else(real)
    }

    fn udev_device_get_sysname(device: Handle) -> Text<'static> {
        text(device, |it| Some(it.node.name())).unwrap_or_else(real)
    }

    fn udev_device_get_sysnum(device: Handle) -> Text<'static> {
        text(device, |it| Some(it.node.pad.to_string())).unwrap_or_else(real)
    }

    fn udev_device_get_devnode(device: Handle) -> Text<'static> {
        text(device, |it| it.node.file()).unwrap_or_else(real)
    }

    fn udev_device_get_subsystem(device: Handle) -> Text<'static> {
        text(device, |_| Some("input".into())).unwrap_or_else(real)
    }

    fn udev_device_get_devtype | udev_device_get_driver(device: Handle) -> Text<'static> {
        text(device, |_| None).unwrap_or_else(real)
    }

    fn udev_device_get_action(device: Handle) -> Text<'static> {
        text(device, Device::action).unwrap_or_else(real)
    }

    fn udev_device_get_property_value(device: Handle, name: Text) -> Text<'static> {
        text(device, |it| value_of(&string(name), it.properties())).unwrap_or_else(real)
    }

    fn udev_device_get_sysattr_value(device: Handle, name: Text) -> Text<'static> {
        text(device, |it| attribute(it.node, &string(name))).unwrap_or_else(real)
    }

    fn udev_device_set_sysattr_value(device: Handle, name: Text, value: Text) -> c_int {
        device.number().map_or_else(real, |_| -libc::EACCES)
    }

    fn udev_device_get_devnum(device: Handle) -> libc::dev_t {
        node_of(device).map_or_else(real, |node| node.number().unwrap_or(0))
    }

    fn udev_device_get_is_initialized(device: Handle) -> c_int {
        device.number().map_or_else(real, |_| 1)
    }

    fn udev_device_get_seqnum | udev_device_get_usec_since_initialized(device: Handle) -> u64 {
        device.number().map_or_else(real, |_| 0)
    }

    fn udev_device_has_tag | udev_device_has_current_tag(device: Handle, tag: Text) -> c_int {
        device.number().map_or_else(real, |_| TAGS.contains(&&*string(tag)).into())
    }

    fn udev_device_get_tags_list_entry | udev_device_get_current_tags_list_entry(device: Handle) -> Handle {
        names(device, |_| TAGS.map(String::from).into()).unwrap_or_else(real)
    }

    fn udev_device_get_devlinks_list_entry(device: Handle) -> Handle {
        names(device, |node| node.link().into_iter().collect()).unwrap_or_else(real)
    }

    fn udev_device_get_sysattr_list_entry(device: Handle) -> Handle {
        let list = |node: Node| node.attributes().into_iter().map(|it| it.0.into()).collect();
        names(device, list).unwrap_or_else(real)
    }

    fn udev_device_get_properties_list_entry(device: Handle) -> Handle {
        Device::of(device).map_or_else(real, |device| {
            lists::of(device.properties().into_iter().map(|(name, it)| (name.into(), Some(it))))
        })
    }
}
