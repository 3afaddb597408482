//! The steps between the samples of a run.

use num_bigint::BigUint;
use num_integer::Integer as _;
use num_traits::{One, Zero};

use crate::base::{Error, Natural, Result};

const USUAL_COUNT: u32 = 1000;

/// The lengths of the steps that make up a run, for sampling it. The last may be shorter than the others.
///
/// ```
/// use hashlife::Steps;
///
/// assert!(Steps::even(&10.into(), Some(&4.into()))?.eq([4.into(), 4.into(), 2.into()]));
/// assert!(Steps::doubling(&10.into()).eq([1.into(), 1.into(), 2.into(), 4.into(), 2.into()]));
/// assert_eq!(Steps::even(&"2^40".parse()?, None)?.remaining(), 1000.into());
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Steps {
    done: BigUint,
    left: BigUint,
    /// `None` if each step ends on the next power of two.
    every: Option<BigUint>,
}

impl Steps {
    /// Steps of `every` generations, or with `None` the shortest of which a thousand are enough.
    pub fn even(generations: &Natural, every: Option<&Natural>) -> Result<Self> {
        let usual = || generations.0.div_ceil(&USUAL_COUNT.into()).max(BigUint::one());
        match every.map_or_else(usual, |every| every.0.clone()) {
            every if every.is_zero() => Err(Error::invalid("a step is at least 1 generation")),
            every => Ok(Self { every: Some(every), ..Self::doubling(generations) }),
        }
    }

    /// Steps that end on each power of two.
    pub fn doubling(generations: &Natural) -> Self {
        Self { done: BigUint::zero(), left: generations.0.clone(), every: None }
    }

    /// How many steps are still to come.
    pub fn remaining(&self) -> Natural {
        match &self.every {
            Some(every) => Natural(self.left.div_ceil(every)),
            None => (self.clone().count() as u64).into(),
        }
    }
}

impl Iterator for Steps {
    type Item = Natural;

    fn next(&mut self) -> Option<Natural> {
        let whole = self.every.clone().unwrap_or_else(|| self.done.clone().max(BigUint::one()));
        let step = Some(whole.min(self.left.clone())).filter(|step| !step.is_zero())?;
        self.done += &step;
        self.left -= &step;
        Some(Natural(step))
    }
}
