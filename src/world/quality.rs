//! Automatic quality: a step down as soon as frames come late, a step up only when there is room for it.
//!
//! Two clocks are read. The interval between frames says whether they are late, but under vsync it hides any room to
//! spare. The time until the GPU has finished a frame shows that room, except where the browser reports it late.

/// Shares of full resolution, which grass density follows. A step changes the count of pixels by `STEP_COST`.
const SCALES: [f32; 7] = [1.0, 0.85, 0.72, 0.61, 0.52, 0.44, 0.38];
const STEP_COST: f32 = 1.39;
const TARGET_MS: f32 = 1000.0 / 60.0;
/// Under 45 frames a second.
const LATE_MS: f32 = 22.0;
/// A little over the 30 frames a second of a device that is saving power.
const CAPPED_MS: f32 = 36.0;
/// Frames are judged in groups of at least this length and count.
const WINDOW_MS: f32 = 500.0;
const WINDOW_FRAMES: f32 = 4.0;
/// Windows with room to spare before a step up. Each step up that has to be taken back multiplies it by four.
const WINDOWS_BEFORE_STEP_UP: f32 = 4.0;
/// Where the GPU's time is unknown, a step up is a guess, and so this much rarer.
const BLIND_STEP_UP_RATE: f32 = 1.0 / 15.0;

#[derive(Default)]
struct Window {
    frames: f32,
    late: f32,
    total_ms: f32,
    worst_ms: f32,
    busy_ms: f32,
}

#[derive(Default)]
pub struct Quality {
    level: usize,
    window: Window,
    /// Windows in a row with room to spare.
    windows_with_room: f32,
    /// What failed steps up have added to `WINDOWS_BEFORE_STEP_UP`.
    backoff: f32,
    /// Windows for which the last step up is still on trial.
    trial: u32,
    /// The interval when full quality was left.
    full_ms: f32,
    /// Frames come at a fixed slow rate, whatever they cost.
    capped: bool,
}

impl Quality {
    /// Takes the interval since the last frame and the time that the GPU last took. Gives the next frame's scale.
    pub fn next_scale(&mut self, interval_ms: f32, busy_ms: f32) -> f32 {
        let late_ms = if self.capped { CAPPED_MS } else { LATE_MS };
        let window = &mut self.window;
        window.frames += 1.0;
        window.late += f32::from(interval_ms > late_ms);
        window.total_ms += interval_ms;
        window.worst_ms = window.worst_ms.max(interval_ms);
        window.busy_ms += busy_ms;
        if window.total_ms >= WINDOW_MS && window.frames >= WINDOW_FRAMES {
            let Window { frames, late, total_ms, worst_ms, busy_ms } = std::mem::take(window);
            // A hitch, such as a shader compile or a hidden tab, says nothing about the scene.
            let interval_ms = (total_ms - worst_ms) / (frames - 1.0);
            self.evaluate(interval_ms, busy_ms / frames, interval_ms > late_ms && late >= (frames / 3.0).max(3.0));
        }
        SCALES[self.level]
    }

    fn evaluate(&mut self, interval_ms: f32, busy_ms: f32, is_late: bool) {
        self.trial = self.trial.saturating_sub(1);
        // If the GPU is idle for half of each frame, something else is making it late.
        if is_late && busy_ms * 2.0 > interval_ms {
            return self.lower(interval_ms);
        }
        let has_room = busy_ms * STEP_COST < interval_ms.max(TARGET_MS) * 0.65;
        let is_unknown = busy_ms > interval_ms * 2.0;
        self.windows_with_room = if has_room || is_unknown {
            self.windows_with_room + if has_room { 1.0 } else { BLIND_STEP_UP_RATE }
        } else {
            0.0
        };
        if self.level > 0 && self.windows_with_room >= WINDOWS_BEFORE_STEP_UP + self.backoff {
            (self.level, self.windows_with_room, self.trial) = (self.level - 1, 0.0, 20);
        }
    }

    fn lower(&mut self, interval_ms: f32) {
        let lowest = SCALES.len() - 1;
        if self.level == 0 {
            self.full_ms = interval_ms;
        }
        if self.level == lowest && self.full_ms < CAPPED_MS && interval_ms > self.full_ms * 0.9 && !self.capped {
            (self.level, self.capped) = (0, true);
        } else {
            if self.trial > 0 {
                self.backoff += 3.0 * (WINDOWS_BEFORE_STEP_UP + self.backoff);
            }
            // Vsync doubles the interval of a frame that is barely late, so only more than that is worth a leap.
            self.level = lowest.min(self.level + if interval_ms > TARGET_MS * 3.5 { 3 } else { 1 });
        }
        (self.windows_with_room, self.trial) = (0.0, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A display that shows a frame at the first refresh after the GPU has finished it.
    struct Machine {
        quality: Quality,
        scale: f32,
        refresh_ms: f32,
        /// The least time after which the browser reports a finished frame.
        latency_ms: f32,
        seed: u32,
    }

    impl Machine {
        fn new(hertz: f32, latency_ms: f32) -> Machine {
            Machine { quality: Quality::default(), scale: 1.0, refresh_ms: 1000.0 / hertz, latency_ms, seed: 1 }
        }

        /// Draws a scene that costs `full_ms` at full quality, give or take a tenth. Counts the changes of scale.
        fn run(&mut self, seconds: f32, full_ms: f32) -> usize {
            let (mut left_ms, mut changes) = (seconds * 1000.0, 0);
            while left_ms > 0.0 {
                self.seed = self.seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                let cost_ms = full_ms * self.scale * self.scale * (0.9 + 0.2 * self.seed as f32 / u32::MAX as f32);
                let interval_ms = (cost_ms / self.refresh_ms).ceil() * self.refresh_ms;
                let scale = self.quality.next_scale(interval_ms, cost_ms.max(self.latency_ms));
                changes += usize::from(scale != self.scale);
                (self.scale, left_ms) = (scale, left_ms - interval_ms);
            }
            changes
        }
    }

    #[test]
    fn settles_on_a_level_that_holds_the_frame_rate() {
        for hertz in [60.0, 120.0, 144.0] {
            for full_ms in (1..=100).map(|ms| ms as f32) {
                let mut machine = Machine::new(hertz, 0.0);
                machine.run(30.0, full_ms);
                let cost_ms = full_ms * machine.scale * machine.scale;
                assert!(cost_ms < LATE_MS && cost_ms > full_ms.min(7.0) - 0.1, "{full_ms} ms became {cost_ms}");
                assert!(machine.run(600.0, full_ms) <= 1, "{full_ms} ms at {hertz} Hz oscillates");
            }
        }
    }

    #[test]
    fn returns_to_full_quality_when_the_load_goes() {
        for (latency_ms, seconds) in [(0.0, 20.0), (100.0, 240.0)] {
            let mut machine = Machine::new(60.0, latency_ms);
            machine.run(10.0, 60.0);
            assert!(machine.scale < 0.6);
            machine.run(seconds, 4.0);
            assert_eq!(machine.scale, 1.0);
        }
    }

    #[test]
    fn guesses_ever_more_rarely_where_the_gpu_time_is_unknown() {
        let mut machine = Machine::new(60.0, 100.0);
        machine.run(10.0, 40.0);
        assert!(machine.run(3600.0, 40.0) <= 8);
    }

    #[test]
    fn stays_sharp_on_a_slow_display() {
        assert_eq!(Machine::new(30.0, 0.0).run(60.0, 5.0), 0);
        let mut blind = Machine::new(30.0, 100.0);
        blind.run(10.0, 5.0);
        assert_eq!((blind.run(600.0, 5.0), blind.scale), (0, 1.0));
    }

    #[test]
    fn ignores_hitches() {
        let mut quality = Quality::default();
        for frame in 0..1000 {
            let ms = if frame % 50 < 2 { 400.0 } else { 16.0 };
            assert_eq!(quality.next_scale(ms, ms), 1.0);
        }
    }
}
