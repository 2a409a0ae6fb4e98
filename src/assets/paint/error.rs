//! Why a map's obstacles were left out.

#[derive(PartialEq, Debug)]
pub enum MapError {
    /// The stored outlines of its obstacles do not decode.
    DamagedObstacles,
    /// The outlines would take too long to solve.
    TooMuchWork,
}
