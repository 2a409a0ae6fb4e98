//! Phases: how far a rate has come. They are fixed point, so they stay exact however long a page is open.

/// `anchor + rate × time`, in 32.32 fixed point. Integers wrap exactly, so the GPU can evaluate it for years.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub struct Phase {
    rate: i64,
    anchor: i64,
}

const ONE: f64 = 4_294_967_296.0;

impl Phase {
    pub fn new(rate: f64) -> Phase {
        Phase { rate: Phase::fixed(rate), anchor: 0 }
    }

    /// It is 0 at `time`.
    pub fn starting_at(rate: f64, time: f64) -> Phase {
        Phase::new(rate).continuing(Phase::default(), time)
    }

    pub fn fixed(value: f64) -> i64 {
        (value * ONE).round() as i64
    }

    pub fn read(row: &[u32]) -> Phase {
        let join = |at: usize| i64::from(row[at]) << 32 | i64::from(row[at + 1]);
        Phase { rate: join(0), anchor: join(2) }
    }

    pub fn write(self, row: &mut [u32]) {
        let Phase { rate, anchor } = self;
        row[..4].copy_from_slice(&[(rate >> 32) as u32, rate as u32, (anchor >> 32) as u32, anchor as u32]);
    }

    fn fixed_at(self, time: f64) -> i64 {
        let whole = self.anchor.wrapping_add(self.rate.wrapping_mul(time as i64));
        whole.wrapping_add((self.rate as f64 * time.fract()) as i64)
    }

    pub fn at(self, time: f64) -> f64 {
        self.fixed_at(time) as f64 / ONE
    }

    /// The same rate, carrying on at `time` from where `before` had got to.
    pub fn continuing(self, before: Phase, time: f64) -> Phase {
        let gap = before.fixed_at(time).wrapping_sub(self.fixed_at(time));
        Phase { anchor: self.anchor.wrapping_add(gap), ..self }
    }

    pub fn runs_backward(self) -> bool {
        self.rate < 0
    }

    pub fn is_anchored(self) -> bool {
        self.anchor != 0
    }
}
