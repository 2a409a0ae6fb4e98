//! Samples the animations at a fixed rate into the pose table that the vertex shader reads.

use super::animation::{Animation, Path};
use super::document::Document;
use super::nodes::{Transform, Tree};
use super::rigging::Rigging;
use crate::assets::import::failure::{Damage, Failure, Result, Warnings};
use crate::assets::{Bounds, Clip, Poses};
use glam::{DAffine3, DMat4};

/// Sample rates, each with the fraction of a buffer binding that the table may fill. The first that fits is used.
const RATES: [(f32, f64); 9] =
    [(60.0, 0.25), (30.0, 0.5), (20.0, 1.0), (15.0, 1.0), (10.0, 1.0), (5.0, 1.0), (2.0, 1.0), (1.0, 1.0), (0.1, 1.0)];
/// Below this, quick motion visibly cuts corners.
const MIN_SMOOTH_RATE: f32 = 15.0;

/// The clips' bounds are left empty.
pub fn sample(
    document: &Document,
    tree: &Tree,
    rigging: &Rigging,
    animations: &[Animation],
    warnings: &mut Warnings,
) -> Result<(Poses, Vec<Clip>)> {
    let joint_rows = rigging.joints.len() * 3;
    let stride = if joint_rows == 0 { 0 } else { joint_rows + rigging.weights.div_ceil(4) as usize };
    let moving: Vec<usize> =
        tree.order.iter().copied().filter(|&node| rigging.animated_ancestors[node].is_some()).collect();
    // Nodes and channels that fill no row still take time to evaluate, so they count as rows.
    let cost = |animation: &Animation| {
        let channels: usize = animation.channels.iter().map(|channel| channel.changing.len().div_ceil(4)).sum();
        if stride == 0 { 0.0 } else { stride.max(moving.len() + channels) as f64 }
    };
    let costs: Vec<f64> = animations.iter().map(cost).collect();
    let fits = |&(rate, fraction): &(f32, f64)| {
        let rows: f64 = animations.iter().zip(&costs).map(|(clip, cost)| frames(clip, rate) as f64 * cost).sum();
        (rows + stride as f64) * size_of::<[f32; 4]>() as f64 <= document.budget.limits.binding as f64 * fraction
    };
    let (rate, _) =
        RATES.into_iter().find(fits).ok_or(Failure::ClipsTooLarge { limit: document.budget.limits.binding })?;
    if rate < MIN_SMOOTH_RATE {
        warnings
            .add(format!("Its clips are so long that they keep {rate} poses a second. Export fewer or shorter ones."));
    }

    let mut clips = Vec::new();
    let mut next_frame = 1;
    for animation in animations {
        let frames = if stride == 0 { 2 } else { frames(animation, rate) };
        let (name, duration) = (animation.name.clone(), animation.duration);
        clips.push(Clip { name, duration, first_frame: next_frame, frames, bounds: Bounds::EMPTY });
        next_frame += frames;
    }
    if stride == 0 {
        return Ok((Poses::default(), clips));
    }
    document.budget.reserve_output(next_frame as usize * stride, size_of::<[f32; 4]>())?;
    let mut rows = vec![[0.0; 4]; next_frame as usize * stride];
    let mut pose = tree.rest_pose();
    write_joints(&mut rows[..stride], rigging, &pose);

    let mut transforms: Vec<Option<Transform>> = vec![None; tree.nodes.len()];
    for (animation, clip) in animations.iter().zip(&clips) {
        let table = rows[clip.first_frame as usize * stride..].chunks_exact_mut(stride).take(clip.frames as usize);
        for (index, frame) in table.enumerate() {
            let time = clip.duration * (index as f32 / (clip.frames - 1) as f32);
            for channel in &animation.channels {
                let node = &tree.nodes[channel.node];
                if channel.path != Path::Weights {
                    channel.apply(time, transforms[channel.node].get_or_insert(node.rest));
                    continue;
                }
                let (morphs, weight) = (&rigging.morphs[&channel.node], channel.sample(time));
                let weights = &mut frame[joint_rows..].as_flattened_mut()[morphs.first_weight as usize..];
                for &target in &channel.changing {
                    // The stored vertices already hold the rest weights.
                    let slot = morphs.targets.partition_point(|&other| other < target);
                    weights[slot] = weight(target) - node.rest_weight(&document.root, target);
                }
            }
            tree.update_pose(&mut pose, &moving, &transforms);
            write_joints(frame, rigging, &pose);
        }
        animation.channels.iter().for_each(|channel| transforms[channel.node] = None);
    }
    if !rows.as_flattened().iter().all(|value| value.abs() < 1e18) {
        return Err(Damage::JointNotFinite.into());
    }
    Ok((Poses { stride: stride as u32, rows }, clips))
}

/// The frame count. If the duration is a whole number of frames, keyframes made at this rate are hit exactly.
fn frames(animation: &Animation, rate: f32) -> u32 {
    ((animation.duration * rate - 0.01).ceil().max(1.0) as u32).saturating_add(1)
}

fn write_joints(frame: &mut [[f32; 4]], rigging: &Rigging, pose: &[DAffine3]) {
    for (rows, joint) in frame.chunks_exact_mut(3).zip(&rigging.joints) {
        let matrix = joint.node.map_or(DAffine3::IDENTITY, |node| pose[node]) * joint.node_from_stored;
        rows.copy_from_slice(&DMat4::from(matrix).as_mat4().transpose().to_cols_array_2d()[..3]);
    }
}
