//! What a step can act on.

use retake_format::Name;
use std::fmt;

/// The sort of thing that an [`Element`] is, which is also its XML tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Role {
    /// `<camera>`: the one view of the entities.
    Camera,
    /// `<entity>`: something in the world.
    Entity,
    /// `<UI_element>`: something on the screen, which the camera does not move.
    Ui,
    /// `<music>`: a sound that loops. One plays at a time.
    Music,
    /// `<fx>`: a sound that plays once.
    Fx,
}

/// A member of the cast, by its role and its `ID`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Element {
    role: Role,
    id: Name,
}

impl Role {
    pub(crate) const NAMES: [(&str, Self); 5] = [
        ("camera", Self::Camera),
        ("entity", Self::Entity),
        ("UI_element", Self::Ui),
        ("music", Self::Music),
        ("fx", Self::Fx),
    ];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    pub(crate) fn is_sound(self) -> bool {
        matches!(self, Self::Music | Self::Fx)
    }
}

impl Element {
    /// The element with this `ID`. A number is the same however it is written: `01` is `1`.
    pub fn new(role: Role, id: &str) -> Self {
        let id = if role == Role::Camera { "" } else { id.trim() };
        let id = id.parse::<i64>().map_or_else(|_| id.into(), |number| number.to_string().into());
        Self { role, id }
    }

    /// The camera, which has no `ID`.
    pub fn camera() -> Self {
        Self::new(Role::Camera, "")
    }

    /// The `<entity>` with this `ID`.
    pub fn entity(id: &str) -> Self {
        Self::new(Role::Entity, id)
    }

    /// The `<UI_element>` with this `ID`.
    pub fn ui(id: &str) -> Self {
        Self::new(Role::Ui, id)
    }

    /// What sort of thing it is.
    pub fn role(&self) -> Role {
        self.role
    }

    /// Its `ID`.
    pub fn id(&self) -> &str {
        &self.id
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.role {
            Role::Camera => f.write_str(self.role.name()),
            _ => write!(f, "{} {}", self.role.name(), self.id),
        }
    }
}
