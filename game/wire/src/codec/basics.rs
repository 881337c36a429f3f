//! Numbers, text and containers on the wire.

use super::Codec;
use retake_events::{Name, Rate};

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Codec for $number {
            #[inline]
            fn put(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn get(bytes: &mut &[u8]) -> Option<Self> {
                let (number, rest) = bytes.split_first_chunk()?;
                *bytes = rest;
                Some(Self::from_le_bytes(*number))
            }

            // Samples, sound files and snapshots are long, so these two make room once.
            fn put_many(values: &[Self], out: &mut Vec<u8>) {
                out.extend(values.iter().flat_map(|value| value.to_le_bytes()));
            }

            fn get_many(count: usize, bytes: &mut &[u8]) -> Option<Vec<Self>> {
                let numbers = bytes.split_off(..count.checked_mul(size_of::<Self>())?)?;
                Some(numbers.as_chunks().0.iter().copied().map(Self::from_le_bytes).collect())
            }
        }
    )*};
}

numbers!(u8, u16, u32, u64, i16, i32, i64, f32, f64);

impl Codec for bool {
    fn put(&self, out: &mut Vec<u8>) {
        out.push((*self).into());
    }

    fn get(bytes: &mut &[u8]) -> Option<Self> {
        u8::get(bytes).map(|byte| byte != 0)
    }
}

impl Codec for Name {
    fn put(&self, out: &mut Vec<u8>) {
        (self.len() as u32).put(out);
        out.extend_from_slice(self.as_bytes());
    }

    fn get(bytes: &mut &[u8]) -> Option<Self> {
        let length = u32::get(bytes)? as usize;
        str::from_utf8(bytes.split_off(..length)?).ok().map(Self::from)
    }
}

impl<T: Codec> Codec for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        (self.len() as u32).put(out);
        T::put_many(self, out);
    }

    fn get(bytes: &mut &[u8]) -> Option<Self> {
        T::get_many(u32::get(bytes)? as usize, bytes)
    }
}

impl<T: Codec> Codec for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        self.iter().for_each(|item| item.put(out));
    }

    fn get(bytes: &mut &[u8]) -> Option<Self> {
        if bool::get(bytes)? { T::get(bytes).map(Some) } else { Some(None) }
    }
}

impl Codec for Rate {
    fn put(&self, out: &mut Vec<u8>) {
        self.numerator().put(out);
        self.denominator().put(out);
    }

    fn get(bytes: &mut &[u8]) -> Option<Self> {
        Self::new(u32::get(bytes)?.into(), u32::get(bytes)?.into())
    }
}
