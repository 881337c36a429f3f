//! The three devices that Linux makes of a pad, and what sysfs and udev say of each.

use super::model::{self, EV_ABS, EV_KEY, EV_SYN, ID, NAME};

const MAJOR: u32 = 13;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// The parent of the other two, which has no file to open.
    Input,
    /// evdev.
    Event,
    /// The older interface, which SFML and many small games read.
    Joystick,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Node {
    /// The pad's number in the take.
    pub pad: u8,
    pub kind: Kind,
}

impl Node {
    /// In the order in which they appear.
    pub fn all_of(pad: u8) -> [Self; 3] {
        [Kind::Input, Kind::Event, Kind::Joystick].map(|kind| Self { pad, kind })
    }

    pub fn parent(self) -> Option<Self> {
        (self.kind != Kind::Input).then_some(Self { kind: Kind::Input, ..self })
    }

    pub fn name(self) -> String {
        format!("{}{}", ["input", "event", "js"][self.kind as usize], self.pad)
    }

    /// Its folder, below `/sys`.
    pub fn folder(self) -> String {
        let above = self.parent().map_or("/devices/virtual/input".into(), Self::folder);
        format!("{above}/{}", self.name())
    }

    pub fn file(self) -> Option<String> {
        self.parent().map(|_| format!("/dev/input/{}", self.name()))
    }

    /// The other name of its file.
    pub fn link(self) -> Option<String> {
        let kind = if self.kind == Kind::Event { "event-joystick" } else { "joystick" };
        self.parent().map(|_| format!("/dev/input/by-id/usb-Retake_Pad_{}-{kind}", self.pad))
    }

    pub fn number(self) -> Option<libc::dev_t> {
        let (pad, is_event) = (u32::from(self.pad), u32::from(self.kind == Kind::Event));
        // Linux has 32 fixed numbers for each kind, and hands out others from 256 on.
        let minor = if pad < 32 { 64 * is_event + pad } else { 256 + 2 * pad + is_event };
        self.parent().map(|_| libc::makedev(MAJOR, minor))
    }

    /// The files in its folder, and what each holds.
    pub fn attributes(self) -> Vec<(&'static str, String)> {
        if let Some(number) = self.number() {
            return vec![("dev", format!("{MAJOR}:{}", libc::minor(number)))];
        }
        let ids = ["id/bustype", "id/vendor", "id/product", "id/version"];
        let mut all = Vec::from_iter(ids.into_iter().zip(ID.map(|id| format!("{id:04x}"))));
        all.extend([
            ("name", NAME.into()),
            ("phys", self.place()),
            ("uniq", String::new()),
            ("properties", "0".into()),
            ("capabilities/ev", capabilities(EV_SYN)),
            ("capabilities/key", capabilities(EV_KEY)),
            ("capabilities/abs", capabilities(EV_ABS)),
            ("capabilities/rel", "0".into()),
            ("capabilities/ff", "0".into()),
        ]);
        all
    }

    /// Where it is plugged in.
    pub fn place(self) -> String {
        format!("usb-retake-{}/input0", self.pad)
    }

    pub fn properties(self) -> Vec<(&'static str, String)> {
        let [bus, vendor, product, version] = ID;
        let mut all = vec![
            ("DEVPATH", self.folder()),
            ("SUBSYSTEM", "input".into()),
            ("ID_INPUT", "1".into()),
            ("ID_INPUT_JOYSTICK", "1".into()),
            ("ID_BUS", "usb".into()),
            ("ID_VENDOR_ID", format!("{vendor:04x}")),
            ("ID_MODEL_ID", format!("{product:04x}")),
            ("ID_REVISION", format!("{version:04x}")),
        ];
        match self.file().zip(self.number()) {
            Some((file, number)) => all.extend([
                ("DEVNAME", file),
                ("MAJOR", MAJOR.to_string()),
                ("MINOR", libc::minor(number).to_string()),
            ]),
            None => all.extend([
                ("NAME", format!("\"{NAME}\"")),
                ("PRODUCT", format!("{bus:x}/{vendor:x}/{product:x}/{version:x}")),
            ]),
        }
        all
    }
}

/// Whether a file is one of the machine's own input devices.
pub fn is_real(status: &libc::stat) -> bool {
    status.st_mode & libc::S_IFMT == libc::S_IFCHR && libc::major(status.st_rdev) == MAJOR
}

/// As sysfs prints a set of bits: in words, from the highest that is not zero.
fn capabilities(kind: u16) -> String {
    let words = model::capabilities(kind).into_iter().rev().skip_while(|&word| word == 0);
    words.map(|word| format!("{word:x}")).collect::<Vec<_>>().join(" ")
}
