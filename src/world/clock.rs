//! Scene time.

use crate::error::{Fault, Result};
use crate::limits::MAX_SECONDS;

pub struct Clock {
    seconds: f64,
}

impl Clock {
    pub fn at(seconds: f64) -> Result<Clock> {
        Ok(Clock { seconds: checked(seconds)? })
    }

    pub fn now(&self) -> f64 {
        self.seconds
    }

    pub fn advance(&mut self, seconds: f64) -> Result {
        self.seconds = (self.seconds + checked(seconds)?).min(MAX_SECONDS);
        Ok(())
    }
}

fn checked(seconds: f64) -> Result<f64> {
    if (0.0..=MAX_SECONDS).contains(&seconds) { Ok(seconds) } else { Err(Fault::BadTime { seconds }.into()) }
}
