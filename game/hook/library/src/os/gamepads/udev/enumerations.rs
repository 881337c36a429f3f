//! libudev's search for the devices that are there.

use super::devices::{self, TAGS, syspath};
use super::{Handle, Objects, libudev, lists, string};
use crate::os::gamepads::node::Node;
use crate::os::gamepads::nodes;
use crate::os::{Opaque, Text};
use std::ffi::{CString, c_int};

static ENUMERATIONS: Objects<Enumeration> = Objects::new();

/// A name and a value, which may both have wildcards.
type Pattern = (String, String);

#[derive(Default)]
struct Enumeration {
    /// A device must match one of each of these that is not empty.
    subsystems: Vec<String>,
    names: Vec<String>,
    properties: Vec<Pattern>,
    parents: Vec<Node>,
    /// And all of these, or none for a `false`.
    attributes: Vec<(Pattern, bool)>,
    rules_out_pads: bool,
    found: Vec<Node>,
}

fn fits(pattern: &str, text: &str) -> bool {
    let [pattern, text] = [pattern, text].map(|it| CString::new(it).unwrap_or_default());
    // SAFETY: both are C strings.
    unsafe { libc::fnmatch(pattern.as_ptr(), text.as_ptr(), 0) == 0 }
}

fn pattern(name: Text, value: Text) -> Pattern {
    (string(name), value.get().map_or("*".into(), |_| string(value)))
}

fn has((name, value): &Pattern, pairs: &[(&str, String)]) -> bool {
    pairs.iter().any(|pair| fits(name, pair.0) && fits(value, &pair.1))
}

fn allows<T>(choices: &[T], test: impl Fn(&T) -> bool) -> bool {
    choices.is_empty() || choices.iter().any(test)
}

impl Enumeration {
    fn scan(&mut self) {
        if !self.rules_out_pads && allows(&self.subsystems, |it| fits(it, "input")) {
            self.found = nodes().into_iter().filter(|&node| self.matches(node)).collect();
        }
    }

    fn matches(&self, node: Node) -> bool {
        allows(&self.names, |it| fits(it, &node.name()))
            && allows(&self.properties, |it| has(it, &node.properties()))
            && allows(&self.parents, |&it| it == node || Some(it) == node.parent())
            && self.attributes.iter().all(|(it, wanted)| has(it, &node.attributes()) == *wanted)
    }
}

stand_ins! {
    #[unsafe(no_mangle)] real = libudev;

    fn udev_enumerate_new(context: Opaque) -> Handle {
        if devices::is_ours(context) { ENUMERATIONS.add(Enumeration::default()) } else { real() }
    }

    fn udev_enumerate_ref(handle: Handle) -> Handle {
        ENUMERATIONS.retain(handle).unwrap_or_else(real)
    }

    fn udev_enumerate_unref(handle: Handle) -> Handle {
        ENUMERATIONS.release(handle).unwrap_or_else(real)
    }

    fn udev_enumerate_add_match_subsystem(handle: Handle, name: Text) -> c_int {
        ENUMERATIONS.change(handle, |it| it.subsystems.push(string(name))).unwrap_or_else(real)
    }

    fn udev_enumerate_add_nomatch_subsystem(handle: Handle, name: Text) -> c_int {
        let is_input = fits(&string(name), "input");
        ENUMERATIONS.change(handle, |it| it.rules_out_pads |= is_input).unwrap_or_else(real)
    }

    fn udev_enumerate_add_match_sysname(handle: Handle, name: Text) -> c_int {
        ENUMERATIONS.change(handle, |it| it.names.push(string(name))).unwrap_or_else(real)
    }

    fn udev_enumerate_add_match_property(handle: Handle, name: Text, value: Text) -> c_int {
        ENUMERATIONS.change(handle, |it| it.properties.push(pattern(name, value))).unwrap_or_else(real)
    }

    fn udev_enumerate_add_match_sysattr(handle: Handle, name: Text, value: Text) -> c_int {
        let rule = (pattern(name, value), true);
        ENUMERATIONS.change(handle, |it| it.attributes.push(rule)).unwrap_or_else(real)
    }

    fn udev_enumerate_add_nomatch_sysattr(handle: Handle, name: Text, value: Text) -> c_int {
        let rule = (pattern(name, value), false);
        ENUMERATIONS.change(handle, |it| it.attributes.push(rule)).unwrap_or_else(real)
    }

    fn udev_enumerate_add_match_tag(handle: Handle, tag: Text) -> c_int {
        let is_other = !TAGS.contains(&&*string(tag));
        ENUMERATIONS.change(handle, |it| it.rules_out_pads |= is_other).unwrap_or_else(real)
    }

    fn udev_enumerate_add_match_parent(handle: Handle, parent: Handle) -> c_int {
        let parent = devices::node_of(parent);
        ENUMERATIONS.change(handle, |it| it.parents.extend(parent)).unwrap_or_else(real)
    }

    // Every pad is ready, and nothing here is a subsystem.
    fn udev_enumerate_add_match_is_initialized | udev_enumerate_scan_subsystems(handle: Handle) -> c_int {
        handle.number().map_or_else(real, |_| 0)
    }

    fn udev_enumerate_add_syspath(handle: Handle, path: Text) -> c_int {
        let named = || nodes().into_iter().filter(|&node| devices::has_path(node, &string(path)));
        ENUMERATIONS.change(handle, |it| it.found.extend(named())).unwrap_or_else(real)
    }

    fn udev_enumerate_scan_devices(handle: Handle) -> c_int {
        ENUMERATIONS.change(handle, Enumeration::scan).unwrap_or_else(real)
    }

    fn udev_enumerate_get_list_entry(handle: Handle) -> Handle {
        let list = |it: &mut Enumeration| lists::of(it.found.iter().map(|&node| (syspath(node), None)));
        ENUMERATIONS.with(handle, list).unwrap_or_else(real)
    }
}
