//! The latest four for each value of a hash, with the block that it gives. It grows while it misses.

use super::Four;
use crate::engine::kernel::Nanoseconds;
use crate::tree::store::{BitBlock, mix, ones, prefetch};

/// What it takes to list a plane of a four, look it up and put the answer in its place.
const LOOKUP_COST: Nanoseconds = 8;
const FIRST_SLOTS: usize = 256;
/// It grows fourfold after this many, which take a few times as long as the new memory does to touch.
const MISSES_PER_SLOT: usize = 12;
/// A larger cache measured no faster, since it outgrows the processor's.
const MOST_BYTES: u64 = 3 << 20;

/// Fours are looked up this many at a time, so that each can have a bit in a word.
const CHUNK: usize = 64;

/// One plane. All zeros is right for an empty four.
#[derive(Clone, Copy, Default)]
struct Entry {
    four: Four,
    later: BitBlock,
}

/// Where the first plane of a four is.
struct Place {
    in_list: usize,
    in_cache: usize,
}

/// The fours that were not in the cache.
#[derive(Default)]
struct Misses {
    places: Vec<Place>,
    fours: Vec<Four>,
    computed: Vec<BitBlock>,
}

pub(super) struct Cache {
    planes: usize,
    most_slots: usize,
    /// A power of two of slots, each with an entry for every plane.
    entries: Vec<Entry>,
    misses_since_growth: usize,
    misses: Misses,
}

impl Cache {
    pub fn new(planes: usize) -> Self {
        let entries = vec![Entry::default(); planes];
        Self { planes, most_slots: 1, entries, misses_since_growth: 0, misses: Misses::default() }
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&self.entries[..]) as u64
    }

    pub fn limit_to(&mut self, bytes: u64) {
        self.most_slots = 1 << (bytes.min(MOST_BYTES) as usize / (self.planes * size_of::<Entry>())).max(1).ilog2();
        if self.entries.len() > self.most_slots * self.planes {
            self.resize(self.most_slots);
        }
    }

    fn resize(&mut self, slots: usize) {
        let old = std::mem::replace(&mut self.entries, vec![Entry::default(); slots * self.planes]);
        self.misses_since_growth = 0;
        for entries in old.chunks(self.planes) {
            let slot = entries.iter().fold(0, |hash, entry| hashed(hash, &entry.four)) as usize & (slots - 1);
            self.entries[slot * self.planes..][..self.planes].copy_from_slice(entries);
        }
    }

    /// Sets `later` to the block within each four, and has `compute` do that for those which are not in the cache. Each
    /// tells about how long it took.
    #[inline]
    pub fn advance(
        &mut self,
        fours: &[Four],
        later: &mut [BitBlock],
        compute: impl FnOnce(&[Four], &mut [BitBlock]) -> Nanoseconds,
    ) -> Nanoseconds {
        self.look_up(fours, later);
        let mut spent = LOOKUP_COST * fours.len() as u64;
        if !self.misses.fours.is_empty() {
            self.misses.computed.resize(self.misses.fours.len(), 0);
            spent += compute(&self.misses.fours, &mut self.misses.computed);
            self.fill_in(later);
        }
        spent
    }

    /// Sets `later` for the fours that it has, and lists the others.
    fn look_up(&mut self, fours: &[Four], later: &mut [BitBlock]) {
        let slots = self.entries.len() / self.planes;
        if self.misses_since_growth > MISSES_PER_SLOT * slots && slots < self.most_slots {
            self.resize((4 * slots).max(FIRST_SLOTS).min(self.most_slots));
        }
        self.misses.places.clear();
        self.misses.fours.clear();
        match self.planes {
            1 => self.look_up_planes(1, fours, later),
            2 => self.look_up_planes(2, fours, later),
            planes => self.look_up_planes(planes, fours, later),
        }
        self.misses_since_growth += self.misses.places.len();
    }

    /// One pass fetches the entries, and the next compares them. No branch in those depends on what a four holds.
    #[inline(always)]
    fn look_up_planes(&mut self, planes: usize, fours: &[Four], later: &mut [BitBlock]) {
        let (misses, mut entries, mut first) = (&mut self.misses, [0; CHUNK], 0);
        let last_slot = self.entries.len() / planes - 1;
        while first < fours.len() {
            let (fours, mut missed) = (&fours[first..fours.len().min(first + CHUNK * planes)], 0);
            for (four, entry) in fours.chunks_exact(planes).zip(&mut entries) {
                *entry = (four.iter().fold(0, hashed) as usize & last_slot) * planes;
                let start = self.entries.as_ptr().wrapping_add(*entry).cast::<i8>();
                prefetch(start);
                prefetch(start.wrapping_add(planes * size_of::<Entry>() - 1));
            }
            let answers = later[first..].chunks_exact_mut(planes);
            for (place, ((four, later), &entry)) in fours.chunks_exact(planes).zip(answers).zip(&entries).enumerate() {
                let (entries, mut differences) = (&self.entries[entry..entry + planes], 0);
                for k in 0..planes {
                    let ([a, b, c, d], [nw, ne, sw, se]) = (entries[k].four, four[k]);
                    (later[k], differences) = (entries[k].later, differences | a ^ nw | b ^ ne | c ^ sw | d ^ se);
                }
                missed |= u64::from(differences != 0) << place;
            }
            for place in ones(missed) {
                misses.places.push(Place { in_list: first + place * planes, in_cache: entries[place % CHUNK] });
                misses.fours.extend_from_slice(&fours[place * planes..][..planes]);
            }
            first += fours.len();
        }
    }

    /// Keeps what the last misses were found to give, and completes `later` with that.
    fn fill_in(&mut self, later: &mut [BitBlock]) {
        let Misses { places, fours, computed } = &self.misses;
        for k in 0..self.planes {
            for (place, from) in places.iter().zip((k..).step_by(self.planes)) {
                self.entries[place.in_cache + k] = Entry { four: fours[from], later: computed[from] };
                later[place.in_list + k] = computed[from];
            }
        }
    }
}

/// A hash with one more plane.
#[inline(always)]
fn hashed(hash: u64, &[nw, ne, sw, se]: &Four) -> u64 {
    mix(nw ^ hash, ne, 1) ^ mix(sw, se, 3)
}
