//! A character knows of the sensors that it is in, and of nothing that is absent.

use super::{Evidence, Examiner, FaultKind, Sample, Verdict, require};
use crate::soak::witness::Nature;
use surefoot::CharacterEvent;

impl Examiner<'_> {
    pub(super) fn check_senses(&mut self, evidence: &Evidence<'_>, sample: &Sample<'_>) -> Verdict {
        let (Sample { deed, end, tolerance, .. }, Evidence { world, witness, .. }) =
            (sample, evidence);
        let touches = deed.movement.as_ref().map_or(&[][..], |it| it.touches());
        for it in witness.each(world, &[Nature::Absent, Nature::Sensor]) {
            let is_touched = touches.iter().any(|touch| touch.collider == it.collider);
            require(!is_touched, FaultKind::Misread, || format!("it touches {:?}", it.collider))?;
        }
        let Some(bodily) = &deed.bodily else { return Ok(()) };
        for event in &bodily.events {
            let (collider, enters) = match *event {
                CharacterEvent::SensorEntered { collider, .. } => (collider, true),
                CharacterEvent::SensorLeft { collider, .. } => (collider, false),
                _ => continue,
            };
            let is_change =
                if enters { self.entered.insert(collider) } else { self.entered.remove(&collider) };
            require(is_change, FaultKind::Misread, || format!("{event:?} came out of turn"))?;
            self.coverage.sensed += u64::from(enters);
        }
        let agrees = self.entered.len() == bodily.sensors.len()
            && bodily.sensors.iter().all(|it| self.entered.contains(it));
        require(agrees, FaultKind::Misread, || format!("its events put it in {:?}", self.entered))?;
        witness.each(world, &[Nature::Sensor]).try_for_each(|it| {
            let gap = it.gap(world, *end, 2.0 * tolerance);
            let is_right =
                gap.abs() <= *tolerance || (gap < 0.0) == self.entered.contains(&it.collider);
            require(is_right, FaultKind::Misread, || format!("{:?} is {gap} off", it.collider))
        })
    }
}
