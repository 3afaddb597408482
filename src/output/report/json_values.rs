//! How the library's own values appear in reports.

use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::str::FromStr;

use serde::de::{self, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::{Integer, Natural, Rect, Transform, quote};
use crate::objects::{Motion, Objects};
use crate::pattern::soup::SoupSymmetry;
use crate::pattern::universe::Stats;
use crate::rule::{Background, Rule};
use crate::study::identify::{Filling, Fraction, Kind, TrendKind};

macro_rules! serialize_as_text {
    ($($value:ty),*) => {
        $(impl Serialize for $value {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        })*
    };
}

serialize_as_text!(Background, Filling, Fraction, Integer, Kind, Natural, Rule, SoupSymmetry, Transform, TrendKind);

/// An object whose keys keep their order.
#[derive(Clone, Debug)]
pub(super) struct Entries<K, V>(pub Vec<(K, V)>);

impl<K: Serialize, V: Serialize> Serialize for Entries<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// A key that comes twice is kept twice, for the reader to refuse.
impl<'de, V: Deserialize<'de>> Deserialize<'de> for Entries<String, V> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        struct Collector<V>(PhantomData<V>);

        impl<'de, V: Deserialize<'de>> Visitor<'de> for Collector<V> {
            type Value = Vec<(String, V)>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a JSON object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| entries.next_entry().transpose()).collect()
            }
        }
        source.deserialize_map(Collector(PhantomData)).map(Self)
    }
}

/// An integer as a string.
#[derive(Clone, Debug)]
pub(super) struct Decimal<T>(pub T);

impl<T: Display> Serialize for Decimal<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr> Deserialize<'de> for Decimal<T> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let text = String::deserialize(source)?;
        text.parse().map(Self).map_err(|_| de::Error::custom(format!("{} is no possible number", quote(&text))))
    }
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Displacement {
    pub dx: Integer,
    pub dy: Integer,
}

pub(super) fn displacement(Motion { dx, dy, .. }: Motion) -> Displacement {
    Displacement { dx, dy }
}

/// A census.
pub(super) fn counts(all: &[Objects]) -> Entries<String, Natural> {
    Entries(all.iter().map(|objects| (objects.apgcode.clone(), objects.count.clone())).collect())
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Point {
    x: Integer,
    y: Integer,
}

impl Point {
    pub fn list(cells: &[(Integer, Integer)]) -> Vec<Self> {
        cells.iter().cloned().map(|(x, y)| Self { x, y }).collect()
    }
}

impl Serialize for Rect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([
            ("x", self.x()),
            ("y", self.y()),
            ("width", self.width().into()),
            ("height", self.height().into()),
        ])
    }
}

impl Serialize for Stats {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let seconds = self.methods.iter().map(|&(method, time)| (method, time.as_secs_f64()));
        let mut stats = serializer.serialize_map(None)?;
        stats.serialize_entry("nodes", &self.nodes)?;
        stats.serialize_entry("memo_hit_rate", &self.memo_hit_rate)?;
        stats.serialize_entry("collections", &self.collections)?;
        stats.serialize_entry("peak_memory", &self.peak_memory)?;
        stats.serialize_entry("threads", &self.threads)?;
        stats.serialize_entry("backend", self.backend)?;
        stats.serialize_entry("methods", &Entries(seconds.collect()))?;
        stats.end()
    }
}
