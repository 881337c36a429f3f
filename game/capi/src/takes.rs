//! Takes and folders of them.

use crate::boundary::{Array, Strings, Text, present};
use crate::status::{Status, handle, quiet, status};
use crate::value::{NamedValue, Value};
use retake_sdk::{Frame, Take, Values};
use std::cell::OnceCell;

pub struct TakeHandle {
    pub take: Take,
    values: OnceCell<Values>,
    info: TakeInfo,
    /// What `info` points into.
    _statistics: Vec<NamedValue>,
    strings: Strings,
}

#[repr(C)]
pub struct TakeInfo {
    size: usize,
    path: Text,
    game: Text,
    version: Text,
    frames: u64,
    fps: f64,
    statistics: Array<NamedValue>,
    statistic_count: usize,
    complete: bool,
}

pub struct List(Vec<TakeHandle>);

impl TakeHandle {
    fn new(take: Take) -> Self {
        let strings = Strings::default();
        let statistics: Vec<_> =
            take.statistics().iter().map(|named| NamedValue::of(named, &strings)).collect();
        let info = TakeInfo {
            size: size_of::<TakeInfo>(),
            path: strings.get(take.path().as_os_str().as_encoded_bytes()),
            game: strings.get(take.game()),
            version: strings.get(take.version()),
            frames: take.frames().0,
            fps: take.rate().fps(),
            statistics: Array::of(&statistics),
            statistic_count: statistics.len(),
            complete: take.is_complete(),
        };
        Self { take, values: OnceCell::new(), info, _statistics: statistics, strings }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_take_open(path: Text) -> Option<Box<TakeHandle>> {
    handle(|| Take::open(path.path()?).map(TakeHandle::new))
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_take_close(_take: Option<Box<TakeHandle>>) {}

#[unsafe(no_mangle)]
pub extern "C" fn retake_take_describe(take: Option<&TakeHandle>) -> Option<&TakeInfo> {
    take.map(|take| &take.info)
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_take_statistic(take: Option<&TakeHandle>, name: Text) -> Value {
    quiet(|| present(take).map(|it| Value::of(it.take.statistic(&name.read()), &it.strings)))
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_take_value(
    take: Option<&TakeHandle>,
    name: Text,
    frame: u64,
    value: Option<&mut Value>,
) -> Status {
    status(|| {
        let TakeHandle { take, values, strings, .. } = present(take)?;
        let values = match values.get() {
            Some(values) => values,
            None => take.values().map(|read| values.get_or_init(|| read))?,
        };
        *present(value)? = Value::of(values.get(&name.read(), Frame(frame)), strings);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_list_open(folder: Text) -> Option<Box<List>> {
    handle(|| Ok(List(Take::list(folder.path()?)?.into_iter().map(TakeHandle::new).collect())))
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_list_close(_list: Option<Box<List>>) {}

#[unsafe(no_mangle)]
pub extern "C" fn retake_list_at(list: Option<&List>, index: usize) -> Option<&TakeHandle> {
    list?.0.get(index)
}
